import { loadSettings } from '../config/settings.ts';
import { FEATURES } from '../features/list.ts';
import { shareWorktreeState } from '../features/moves/index.ts';
import { findPlaces, rememberPlaces } from '../host/paths.ts';
import type { AppOptions } from '../runtime/app.ts';
import { App } from '../runtime/app.ts';

/** Makes the app with every built-in feature, followed by any `features` of the front end's own. */
export async function createApp({
  features = [],
  ...options
}: Omit<AppOptions, 'features'> & Partial<Pick<AppOptions, 'features'>>): Promise<App> {
  const places = findPlaces(options.cwd, options.env);
  rememberPlaces(places);
  if (places.sharedData !== places.projectData) await shareWorktreeState(places);
  const settings = await loadSettings(places, options.env, options.overrides);
  return new App({ ...options, features: [...FEATURES, ...features] }, places, settings);
}
