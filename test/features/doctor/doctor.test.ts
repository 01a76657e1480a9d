import { expect, test } from 'vitest';
import { model, workspace } from '../../support/index.ts';

test('doctor reports each part, and no secret', async () => {
  const server = await model([], { routes: { '/v1/models': { data: [{ id: 'scripted' }] } } });
  const run = await workspace().run(['doctor', ...server.flags()], { env: { WEFT_API_KEY: 'sk-secret-1234567890' } });
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/os .*node +v\d.*shell +bash.*sandbox.*config.*scripted.*WEFT_API_KEY.*is reachable/s);
  expect(run.stdout).not.toContain('sk-secret');
  const mistyped = await workspace().run(['doctor', '--base-url', 'htp://me:hunter2@model.test/v1?key=hunter3']);
  expect(mistyped.stdout).toContain('htp://me:***@model.test/v1?key=***');
});

test('doctor gives a remedy for a missing shell and provider, and goes on past broken settings', async () => {
  const project = workspace({ '~/.weft/config.json': { shell: { path: '/absent/sh' } } });
  expect(await project.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/✗ shell .*shell\.path.*chmod 600.*✗ model .*weft login/s),
  });
  project.write({ '~/.weft/config.json': '{"mode": ' });
  expect((await project.run(['doctor'])).stdout).toMatch(/✓ shell.*✗ config .*config\.json/s);
});

test('doctor notices a malformed rule, a model that is not listed, and broken settings of a trusted project', async () => {
  const server = await model([], { routes: { '/v1/models': { data: [{ id: 'other' }] } } });
  const project = workspace({ '.weft/config.json': '{oops' });
  const run = await project.run(['doctor', '--allow', 'shell(', ...server.flags()]);
  expect(run.stdout).toMatch(/✗ config .*shell\(.*! network .*does not list scripted/s);
  expect((await project.run(['doctor', '--trust'])).stdout).toMatch(/✓ shell.*✗ config .*config\.json/s);
});

test('doctor leaves out the path of an address, which may hold a key', async () => {
  const { url } = await model();
  const { stdout } = await workspace().run(['doctor', '--base-url', `${url}/hunter2/v1`, '--model', 'm']);
  expect(stdout).toMatch(/^(?!.*hunter2).*network .*127\.0\.0\.1/s);
});
