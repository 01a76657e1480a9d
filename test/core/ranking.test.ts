import { expect, test } from 'vitest';
import { rankTools } from '../../src/features/mcp/search.ts';
import { searchMemories } from '../../src/features/memory/recall.ts';

test('a short memory on the subject comes before a long one that keeps using the word', () => {
  const memories = [
    { name: 'history', text: 'We moved the service, changed its owner and renamed a test or two. '.repeat(40) },
    { name: 'docker', text: 'Integration tests need Docker' },
  ];
  expect(searchMemories(memories, 'fix the failing tests')[0].name).toBe('docker');
});

test('the MCP tool that a query spells comes before one with a wordy description', () => {
  const tools = [
    { name: 'mcp__hub__get_issue_comments', description: 'Get the issue first, then get the comments on the issue.' },
    { name: 'mcp__hub__get_issue', description: 'One ticket, by its number.' },
  ];
  expect(rankTools(tools, 'get issue')[0].name).toBe('mcp__hub__get_issue');
});
