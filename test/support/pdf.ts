/** A PDF with one line of text on each page. It has no NUL, and no table of offsets, which readers rebuild. */
export function pdf(...texts: string[]) {
  const pages = texts.flatMap((text, index) => {
    const content = `BT /F 12 Tf 20 100 Td (${text}) Tj ET`;
    const font = '<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Resources${font}/Contents ${4 + 2 * index} 0 R>>`,
      `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    ];
  });
  const kids = texts.map((_, index) => `${3 + 2 * index} 0 R`).join(' ');
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', `<</Type/Pages/Kids[${kids}]/Count ${texts.length}>>`, ...pages];
  return `%PDF-1.4\n${objects.map((one, index) => `${index + 1} 0 obj\n${one}\nendobj\n`).join('')}trailer\n<</Root 1 0 R>>\n%%EOF\n`;
}
