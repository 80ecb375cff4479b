// Compiles compute kernels, binds their buffers by name, and encodes their dispatches.
import type { Buffers } from './buffers.js';

/** GPUShaderStage.COMPUTE. */
const COMPUTE = 4;
/** Threads in a workgroup of a kernel that works through a list, and in one row of such workgroups. */
const LIST_GROUP = 64;
const LIST_ROW = LIST_GROUP * 32768;

export type Workgroups = readonly [x: number, y: number, z: number];

/** A kernel, and either the length of its list or its workgroups. */
export type Dispatch<Kernel extends string> = readonly [Kernel, number | Workgroups];

export interface ProgramSource<Kernel extends string> {
  /** WGSL, which may use LIST_GROUP and LIST_ROW. */
  code: string;
  kernels: readonly Kernel[];
  /** The storage buffers, in the order of their bindings. Binding 0 is the uniforms. */
  storage: readonly string[];
  /** How many of the storage buffers, from the first on, are read-only. */
  readOnly?: number;
}

/** Writes constants as WGSL. Without a `type`, each takes the type of its use. */
export const declareConstants = (values: Record<string, number | string>, type?: 'f32' | 'i32' | 'u32'): string =>
  Object.entries(values)
    .map(([name, value]) => `const ${name}${type ? `: ${type}` : ''} = ${value};`)
    .join('\n');

function workgroupsOfList(length: number): Workgroups {
  return [Math.ceil(Math.min(length, LIST_ROW) / LIST_GROUP), Math.ceil(length / LIST_ROW), 1];
}

/** Compute kernels that share one set of buffers. */
export class Program<Kernel extends string> {
  private binding: { buffers: GPUBuffer[]; group: GPUBindGroup } | undefined;

  private constructor(
    private readonly device: GPUDevice,
    private readonly layout: GPUBindGroupLayout,
    private readonly bound: readonly string[],
    private readonly pipelines: Record<Kernel, GPUComputePipeline>,
  ) {}

  static async compile<Kernel extends string>(
    device: GPUDevice,
    { code, kernels, storage, readOnly = 0 }: ProgramSource<Kernel>,
  ): Promise<Program<Kernel>> {
    const bound = ['uniforms', ...storage];
    const bindings = device.createBindGroupLayout({
      entries: bound.map((_, binding) => ({
        binding,
        visibility: COMPUTE,
        buffer: { type: binding === 0 ? 'uniform' : binding <= readOnly ? 'read-only-storage' : 'storage' },
      })),
    });
    return new Program<never>(device, bindings, bound, {}).extended(code, kernels);
  }

  /** A program with more kernels on the same buffers. */
  async extended<More extends string>(code: string, kernels: readonly More[]): Promise<Program<Kernel | More>> {
    const { device } = this;
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.layout] });
    const module = device.createShaderModule({
      code: `${declareConstants({ LIST_GROUP, LIST_ROW })}\n${code}`,
    });
    const pipelines = await Promise.all(
      kernels.map(async (entryPoint) => [
        entryPoint,
        await device.createComputePipelineAsync({ label: entryPoint, layout, compute: { module, entryPoint } }),
      ]),
    );
    return new Program(device, this.layout, this.bound, { ...this.pipelines, ...Object.fromEntries(pipelines) });
  }

  encode(encoder: GPUCommandEncoder, buffers: Buffers, dispatches: readonly Dispatch<Kernel>[]): void {
    const pass = encoder.beginComputePass();
    pass.setBindGroup(0, this.bindGroup(this.bound.map((name) => buffers.reserve(name))));
    for (const [kernel, size] of dispatches) {
      if (size === 0) continue;
      pass.setPipeline(this.pipelines[kernel]);
      pass.dispatchWorkgroups(...(typeof size === 'number' ? workgroupsOfList(size) : size));
    }
    pass.end();
  }

  private bindGroup(buffers: GPUBuffer[]): GPUBindGroup {
    if (!this.binding?.buffers.every((buffer, binding) => buffer === buffers[binding])) {
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
      this.binding = { buffers, group: this.device.createBindGroup({ layout: this.layout, entries }) };
    }
    return this.binding.group;
  }
}
