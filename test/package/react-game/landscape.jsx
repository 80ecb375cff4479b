// A landscape on a WebGPURenderer, which React Three Fiber has to wait for.
import { Canvas, useThree } from '@react-three/fiber';
import { terrains } from 'karst';
import { useWorld, WorldProvider } from 'karst/react';
import { Landscape } from 'karst/react/landscape';
import { Component, StrictMode, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { WebGPURenderer } from 'three/webgpu';

const createRenderer = (props) => new WebGPURenderer(props).init();

class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    return this.state.error ? <output>{this.state.error.message}</output> : this.props.children;
  }
}

function Scene(props) {
  const [world, three, view] = [useWorld(), useThree(), useRef(null)];
  window.live = { world, three, view };
  const dig = ({ hit }) => world.edit({ type: 'dig', shape: { type: 'sphere', center: hit.point, radius: 2 } });
  const lean = { quality: 'low', viewDistance: 40, plants: [], clouds: false, shadows: false, darkCaves: false };
  return <Landscape ref={view} onClick={dig} {...lean} {...props} />;
}

const root = createRoot(document.getElementById('root'));
const show = (props) =>
  root.render(
    <StrictMode>
      <Boundary>
        <Canvas gl={createRenderer} frameloop="never" camera={{ position: [0, 2, 0], rotation: [-0.4, 0, 0] }}>
          <WorldProvider terrain={terrains.flat()} workers={2}>
            <Scene {...props} />
          </WorldProvider>
        </Canvas>
      </Boundary>
    </StrictMode>,
  );
window.game = { show };
