// Joins the vertices that lie at the same point. The lowest of them stands for all, so every run gives the same mesh.

fn vertexSlot(vertex: u32) -> u32 {
  let point = pointOf(vertex);
  var slot = hash(vec3u(point)) & (mesh.vertexSlots - 1);
  while (any(pointOf(claim(slot, vertex + 1) - 1) != point)) {
    slot = (slot + 1) & (mesh.vertexSlots - 1);
  }
  return slot;
}

@compute @workgroup_size(LIST_GROUP)
fn listVertices(@builtin(global_invocation_id) id: vec3u) {
  let vertex = listIndex(id);
  if (vertex < mesh.vertexCount) { atomicMin(&table[vertexSlot(vertex)], vertex + 1); }
}

@compute @workgroup_size(LIST_GROUP)
fn weldTriangles(@builtin(global_invocation_id) id: vec3u) {
  let triangle = listIndex(id);
  if (triangle >= mesh.triangleCount) { return; }
  for (var corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
    indices[corner] = atomicLoad(&table[vertexSlot(indices[corner])]) - 1;
  }
  facets[triangle].a = vec3f(pointOf(indices[triangle * 3])) / STEPS_PER_VOXEL;
  facets[triangle].b = vec3f(pointOf(indices[triangle * 3 + 1])) / STEPS_PER_VOXEL;
  facets[triangle].c = vec3f(pointOf(indices[triangle * 3 + 2])) / STEPS_PER_VOXEL;
  atomicStore(&patches[triangle].parent, triangle);
}
