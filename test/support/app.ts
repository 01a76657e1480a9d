import { onTestFinished } from 'vitest';
import type { NamedEvent } from '../../src/core/events.ts';
import { createApp } from '../../src/frontends/create-app.ts';
import type { AppOptions } from '../../src/runtime/app.ts';
import { model, workspace } from './index.ts';
import type { Step } from './model.ts';
import type { Files } from './workspace.ts';

/** A started app in this process, in a real folder and connected to a scripted model. `events` has those of every agent. */
export async function startApp(script: Step[] | Step = [], files: Files = {}, options: Partial<AppOptions> = {}) {
  const [project, scripted] = [workspace(files), await model(script)];
  const connection = {
    provider: 'openai',
    protocol: 'openai-chat',
    baseUrl: `${scripted.url}/v1`,
    model: 'scripted',
  } as const;
  const app = await createApp({
    cwd: project.cwd,
    ...options,
    env: { ...project.env, ...options.env },
    overrides: { ...connection, ...options.overrides },
  });
  onTestFinished(() => app.close());
  await app.start();
  await app.connect();
  const events: NamedEvent[] = [];
  app.subscribe((event) => events.push(event), { allAgents: true });
  return { app, project, scripted, events };
}
