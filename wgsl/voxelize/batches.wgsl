// A workgroup takes its brick's bin a batch at a time. Threads that each walked the links would mostly wait for memory.

const BATCH = 64u;

struct Batch { count: u32, next: u32 }

var<workgroup> batch: Batch;
var<workgroup> batchFacets: array<u32, BATCH>;
var<workgroup> batchTriangles: array<Triangle, BATCH>;

// Lists the facets from link `first` on, leaving out links up to `old`. All threads must call it.
fn listBatch(first: u32, old: u32, thread: u32) -> Batch {
  if (thread == 0) {
    var listed = Batch(0, first);
    for (; listed.count < BATCH && listed.next > old; listed.count++) {
      let link = links[listed.next - 1];
      batchFacets[listed.count] = link.facet;
      listed.next = link.next;
    }
    batch = listed;
  }
  return workgroupUniformLoad(&batch);
}
