import { resolve } from 'node:path';

export const PHRASES_ENTRY = 'all-phrases';

/**
 * Moves the messages of these `phrases.ts` files into one bundle, which loads when the first of them is shown. They
 * would be a quarter of the main bundle, and a headless run seldom shows one.
 */
export function lazyPhrases(files) {
  const paths = files.map((file) => resolve(file));
  const source = (contents) => ({ contents, resolveDir: resolve('src') });
  return {
    name: 'lazy-phrases',
    setup(build) {
      build.onResolve({ filter: /^all-phrases$/ }, ({ path }) => ({ path, namespace: 'phrases' }));
      build.onResolve({ filter: /^\.\/phrases\.cjs$/ }, () => ({ external: true }));
      build.onLoad({ filter: /./, namespace: 'phrases' }, () => {
        const imports = paths.map((path, at) => `import { phrase as p${at} } from ${JSON.stringify(`${path}?whole`)};`);
        return source(`${imports.join('')} export const makers = [${paths.map((_, at) => `p${at}`)}];`);
      });
      build.onLoad({ filter: /phrases\.ts$/ }, ({ path, suffix }) => {
        if (suffix || !paths.includes(path)) return undefined;
        const messages = `require('./phrases.cjs').makers[${paths.indexOf(path)}].messages()`;
        return source(
          `import { phraseMaker } from './i18n/index.ts'; export const phrase = phraseMaker(() => ${messages});`,
        );
      });
    },
  };
}
