export { fuzzyFilter } from '@earendil-works/pi-tui/dist/fuzzy.js';
export { decodePrintableKey, parseKey } from '@earendil-works/pi-tui/dist/keys.js';
export { StdinBuffer } from '@earendil-works/pi-tui/dist/stdin-buffer.js';
export {
  getGraphemeSegmenter,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from '@earendil-works/pi-tui/dist/utils.js';
