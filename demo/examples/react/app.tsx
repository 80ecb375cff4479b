import { KeyboardControls, PointerLockControls, useKeyboardControls } from '@react-three/drei';
import { Canvas } from '@react-three/fiber';
import { indexedDbStore } from 'karst';
import { type TerrainEvent, useWalker, useWorld, WorldProvider } from 'karst/react';
import { Landscape } from 'karst/react/landscape';

const KEYS = [
  { name: 'forward', keys: ['KeyW'] },
  { name: 'back', keys: ['KeyS'] },
  { name: 'left', keys: ['KeyA'] },
  { name: 'right', keys: ['KeyD'] },
  { name: 'jump', keys: ['Space'] },
];

function Game() {
  const world = useWorld();
  const [, getKeys] = useKeyboardControls();
  useWalker({ position: [-132, 28, -150], controls: getKeys });

  function dig({ hit }: TerrainEvent) {
    if (hit.distance < 12) world.edit({ type: 'dig', shape: { type: 'sphere', center: hit.point, radius: 2 } });
  }
  return <Landscape onClick={dig} />;
}

export default function App() {
  return (
    <WorldProvider seed={1} store={indexedDbStore('my-world')}>
      <KeyboardControls map={KEYS}>
        <Canvas camera={{ rotation: [0, 1.1, 0] }}>
          <Game />
          <PointerLockControls />
        </Canvas>
      </KeyboardControls>
    </WorldProvider>
  );
}
