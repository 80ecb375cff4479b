// A game with a HUD, a player and a crate. The test edits this file to cause hot reloads.
import { KeyboardControls, PointerLockControls, useKeyboardControls } from '@react-three/drei';
import { Canvas, useThree } from '@react-three/fiber';
import { Physics, RigidBody } from '@react-three/rapier';
import { indexedDbStore, terrains } from 'karst';
import { TerrainView, useWalker, useWorld, useWorldEvent, WorldProvider } from 'karst/react';
import { TerrainColliders } from 'karst/react/rapier';
import { useEffect, useRef, useState } from 'react';

function Hud() {
  const world = useWorld();
  const [revision, setRevision] = useState(world.revision);
  useWorldEvent('edit', () => setRevision(world.revision));
  return <output hidden>{revision}</output>;
}

function Scene() {
  const [world, three, view, crate] = [useWorld(), useThree(), useRef(null), useRef(null)];
  const [, getKeys] = useKeyboardControls();
  const walker = useWalker({ position: [0, 0.1, 0], controls: getKeys });
  useEffect(() => {
    window.live = { world, three, view, crate, walker, version: 'version 1' };
    return () => delete window.live;
  });
  const dig = ({ hit }) => world.edit({ type: 'dig', shape: { type: 'sphere', center: hit.point, radius: 2 } });
  return (
    <>
      <color attach="background" args={['blue']} />
      <directionalLight position={[1, 2, 1]} intensity={3} />
      <TerrainView ref={view} viewDistance={30} fadeTime={0} onClick={dig} />
      <PointerLockControls />
      <Physics>
        <TerrainColliders destruction />
        <RigidBody ref={crate} position={[5, 2, 5]}>
          <mesh>
            <boxGeometry />
          </mesh>
        </RigidBody>
      </Physics>
    </>
  );
}

export function App({ isInside, save, round }) {
  // A hook goes here.
  const options = { terrain: terrains.flat(), workers: 2, store: save && indexedDbStore(save) };
  const canvas = (children) => (
    <KeyboardControls map={[{ name: 'back', keys: ['KeyS'] }]}>
      <Canvas frameloop="never" camera={{ rotation: [-0.4, 0, 0] }}>
        {children}
      </Canvas>
    </KeyboardControls>
  );
  const provide = (children) => (
    <WorldProvider key={round} {...options}>
      {children}
      {!isInside && <Hud />}
    </WorldProvider>
  );
  return isInside ? canvas(provide(<Scene />)) : provide(canvas(<Scene />));
}
