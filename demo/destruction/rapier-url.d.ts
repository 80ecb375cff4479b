declare module '@dimforge/rapier3d-compat?url' {
  const url: string;
  export default url;
}
