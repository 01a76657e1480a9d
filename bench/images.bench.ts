import jpeg from 'jpeg-js';
import { png } from '../test/support/images.ts';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';
import { type Benchmark, timeRun } from './harness.ts';

const WIDTH = 4000;
const stripes = (data: Buffer): Buffer => data.fill('A pattern that compresses about as a screenshot does. ');

function scaling(format: string, make: (height: number) => Buffer): Benchmark {
  return {
    name: `read and scale a ${format}`,
    size: 3000,
    unit: `rows of ${WIDTH} pixels`,
    async run(height) {
      const project = createWorkspace({ picture: make(height) });
      const model = await serveModel([call('read', { path: 'picture' })]);
      try {
        const { ms, mb } = await timeRun(project, ['-p', 'x', ...model.flags()]);
        if (!model.requests[1]?.raw.includes('base64')) throw new Error(`No image was sent: ${model.results()}`);
        return { ms, mb };
      } finally {
        model.close();
        project.remove();
      }
    },
  };
}

export const benchmarks: Benchmark[] = [
  scaling('PNG', (height) => png(WIDTH, height, stripes)),
  scaling(
    'JPEG',
    (height) => jpeg.encode({ width: WIDTH, height, data: stripes(Buffer.alloc(WIDTH * height * 4)) }).data,
  ),
];
