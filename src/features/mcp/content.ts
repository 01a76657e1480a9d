import { isUtf8 } from 'node:buffer';
import type { ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client';
import { messageOf } from '../../core/errors.ts';
import type { Image } from '../../core/messages.ts';
import { formatBytes } from '../../core/printable.ts';
import { fitImage, imageType } from '../../host/images.ts';

const MAX_IMAGES = 8;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/;

export function resourceBlocks({ contents }: ReadResourceResult): ContentBlock[] {
  return contents.map((resource) => ({ type: 'resource', resource }));
}

/** A server's content as a model can take it. */
export async function readContent(
  blocks: ContentBlock[],
  takesImages: boolean,
): Promise<{ text: string; images?: Image[] }> {
  const images: Image[] = [];
  const binary = async (base64: string, declared = 'data'): Promise<string> => {
    const bytes = Buffer.from(base64, 'base64');
    if (TEXT_TYPE.test(declared) && isUtf8(bytes)) return bytes.toString();
    const label = `${imageType(bytes) ?? declared}, ${formatBytes(bytes.length)}`;
    try {
      const image = takesImages && images.length < MAX_IMAGES && (await fitImage(bytes));
      if (image) images.push(image);
      return `[${label}${image ? '' : ', cannot be shown'}]`;
    } catch (error) {
      return `[${label}, cannot be shown. ${messageOf(error)}]`;
    }
  };
  const textOf = async (block: ContentBlock): Promise<string> => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `[Resource ${block.uri}: ${block.description ?? block.name}]`;
    if (block.type !== 'resource') return binary(block.data, block.mimeType);
    const { resource } = block;
    return `[${resource.uri}]\n${'text' in resource ? resource.text : await binary(resource.blob, resource.mimeType)}`;
  };
  const texts: string[] = [];
  for (const block of blocks) texts.push(await textOf(block));
  return { text: texts.join('\n'), ...(images.length > 0 && { images }) };
}
