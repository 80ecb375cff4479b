// The kernels know nothing of the edit octree. They ask the host, which fills STORED for the first `count` POINTS.

/** In stored units, or UNTOUCHED. */
export declare function readDistances(count: i32): void;
/** Or -1. It fills STORED_COLORS too. */
export declare function readMaterials(count: i32): void;
