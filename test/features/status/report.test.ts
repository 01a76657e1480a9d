import { expect, test } from 'vitest';
import { statusReport } from '../../../src/features/status/report.ts';
import type { FeatureModule } from '../../../src/runtime/feature.ts';
import { startApp } from '../../support/app.ts';

const TOKEN = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';

/** The report of a weft that has loaded one thing of this name. */
async function reportWith(name: string) {
  const feature: FeatureModule = { create: () => ({ status: () => [{ kind: 'Things', name }] }) };
  return statusReport((await startApp([], {}, { features: [feature], env: { DEPLOY_TOKEN: TOKEN } })).app);
}

test('a secret is masked', async () => {
  expect(await reportWith(`notify ${TOKEN}`)).toContain('notify [secret:');
});

test('a line break in a name cannot pass for a heading', async () => {
  expect(await reportWith('one\nHooks')).toContain('Things\n  one Hooks');
});

test('what waits for trust is named', async () => {
  const { app } = await startApp([], { '.weft/commands/a.md': 'Text' });
  expect(await statusReport(app)).toContain('.weft/commands');
});
