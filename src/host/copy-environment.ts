import { delimiter, isAbsolute, join, relative } from 'node:path';
import { isInside, type Places } from './paths.ts';
import type { Env } from './platform.ts';

/** Variables that list folders from which programs and libraries are loaded, or into which they are installed. */
const SEARCH_PATHS =
  /^(PATH|PWD|VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|NODE_PATH|GOPATH|GOBIN|GEM_HOME|CARGO_TARGET_DIR)$/i;

/** In a copy of a project, folders of the original become the copy's, so that an active virtual environment follows. */
export function environmentFor({ project, origin }: Places, env: Env): Env {
  if (!origin) return env;
  const moved = (path: string): string =>
    isAbsolute(path) && isInside(origin.project, path) && !isInside(project, path)
      ? join(project, relative(origin.project, path))
      : path;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      SEARCH_PATHS.test(name) ? value?.split(delimiter).map(moved).join(delimiter) : value,
    ]),
  );
}
