import { useThree } from '@react-three/fiber';
import { useEffect } from 'react';

/** The far plane of the camera that `<Canvas>` makes. Any other value is the game's choice, and is left alone. */
const DEFAULT_FAR = 1000;

/** Moves the default far plane out to the view distance, so that it does not cut off the ground. */
export function useFarPlane(viewDistance: number): void {
  const camera = useThree((state) => state.camera);
  useEffect(() => {
    if (camera.far !== DEFAULT_FAR || viewDistance <= DEFAULT_FAR) return;
    const setFar = (far: number): void => Object.assign(camera, { far }).updateProjectionMatrix();
    setFar(viewDistance);
    return () => {
      if (camera.far === viewDistance) setFar(DEFAULT_FAR);
    };
  }, [camera, viewDistance]);
}
