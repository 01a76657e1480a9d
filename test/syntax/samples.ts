/** A small file in each language, and its definitions as `name first-last`. */
export const SAMPLES: Record<string, [source: string, definitions: string[]]> = {
  'routes.js': [
    `app.get('/users', (request) => {
  request.on('data', () => {
  });
  const send = debounce(() => {});
  const ids = users.map(() => {});
});
`,
    ['/users 1-6', '/users.send 4-4'],
  ],
  'constants.py': [
    `type Ids = list[int]
if WINDOWS:
    LIMIT = 1
else:
    LIMIT = 2
def run():
    if WINDOWS:
        local = 1
`,
    ['Ids 1-1', 'LIMIT 3-3', 'LIMIT 5-5', 'run 6-8'],
  ],
  'macros.cc': [
    `class LIB_EXPORT Store : public Base {
  Q_OBJECT
 public:
  ~Store();
  // Counts.
  LIB_NODISCARD
  size_t size() const LIB_NOEXCEPT;
};
int WINAPI open(int a) {
#ifdef OLD
  if (a) {
#else
  if (!a) {
#endif
  }
}
TEST_F(StoreTest, Empty) {
}
`,
    ['Store 1-8', 'Store.~Store 4-4', 'Store.size 5-7', 'open 9-16', 'StoreTest.Empty 17-18'],
  ],
  'a.ts': [
    `import x from 'x';
/** Parses 𠮷. */
@sealed
export class Parser<T> {
  // Reads it all.
  @logged
  async parse(text: string): Promise<T> {
    const local = 1;
    const inner = () => local;
  }
  handle = () => {};
}
export const LIMIT = 3; // Not about the next line.
export interface Shape { area(): number }
type Id = string;
describe('a parser', () => {
  it('reads', () => {
  });
});
`,
    [
      'Parser 2-12',
      'Parser.parse 5-10',
      'Parser.parse.inner 9-9',
      'Parser.handle 11-11',
      'LIMIT 13-13',
      'Shape 14-14',
      'Shape.area 14-14',
      'Id 15-15',
      'a parser 16-19',
      'a parser.reads 17-18',
    ],
  ],
  'a.tsx': ['export const View = () => (\n  <p>hi</p>\n);\n', ['View 1-3']],
  'a.js': [
    `const { a } = require('a');
Route.prototype.match = function match() {
};
export default {
  data() {},
  'on': () => {},
};
`,
    ['Route.match 2-3', 'default 4-7', 'default.data 5-5', 'default.on 6-6'],
  ],
  'a.py': [
    `LIMIT = 3
class Parser:
    # Cached.
    @property
    def parse(self):
        local = """
def not_one(): pass
"""

async def main(): pass
`,
    ['LIMIT 1-1', 'Parser 2-8', 'Parser.parse 3-8', 'main 10-10'],
  ],
  'a.go': [
    `package a
// Parser parses.
type Parser[T any] struct {
}
const (
	A = 1
	B = 2
)
// Parse parses.
func (p *Parser[T]) Parse() {
	var local = 1
}
func main() {}
`,
    ['Parser 2-4', 'A 6-6', 'B 7-7', 'Parser.Parse 9-12', 'main 13-13'],
  ],
  'a.rs': [
    `/// Parses.
#[derive(Debug)]
pub struct Parser<T>(T);
impl<T> Display for Parser<T> {
    fn fmt(&self) {
    }
}
mod tests {
    #[test]
    fn reads() {}
}
`,
    ['Parser 1-3', 'Parser 4-7', 'Parser.fmt 5-6', 'tests 8-11', 'tests.reads 9-10'],
  ],
  'A.java': [
    `class Parser {
  Parser() {}
  /** Parses. */
  @Override
  public int parse(String text) {
  }
  enum Kind { A }
}
`,
    ['Parser 1-8', 'Parser.Parser 2-2', 'Parser.parse 3-6', 'Parser.Kind 7-7', 'Parser.Kind.A 7-7'],
  ],
  'a.c': [
    `#define LIMIT 3
typedef struct point {
  int x;
} point;
#ifdef X
int count(void);
#endif
static char *
name(struct point *p) {
  int local = 1;
}
`,
    ['LIMIT 1-1', 'point 2-4', 'point.x 3-3', 'count 6-6', 'name 8-11'],
  ],
  'a.cpp': [
    `namespace app {
template <class T>
class Parser {
  int &parse();
  int size;
};
template <class T>
int &Parser<T>::parse() {
}
}
`,
    ['app 1-10', 'app.Parser 2-6', 'app.Parser.parse 4-4', 'app.Parser.size 5-5', 'app.Parser.parse 7-9'],
  ],
  'a.cs': [
    `namespace App;
public class Parser {
  public int Size { get; set; }
  /// <summary>Parses.</summary>
  [Pure]
  public int Parse() {
  }
}
`,
    ['Parser 2-8', 'Parser.Size 3-3', 'Parser.Parse 4-7'],
  ],
  'a.php': [
    `<?php
class Parser {
  /** Parses. */
  public function parse() {
  }
}
function main() {}
`,
    ['Parser 2-6', 'Parser.parse 3-5', 'main 7-7'],
  ],
  'a.rb': [
    `module App::Text
  # Parses.
  class Parser
    LIMIT = 3
    def self.parse(text)
    end
  end
end
RSpec.describe Parser do
  it 'reads' do
  end
end
`,
    [
      'App.Text 1-8',
      'App.Text.Parser 2-7',
      'App.Text.Parser.LIMIT 4-4',
      'App.Text.Parser.parse 5-6',
      'Parser 9-12',
      'Parser.reads 10-11',
    ],
  ],
  'a.md': [
    '---\ntitle: x\n---\n# Guide\n\n```sh\n# not a heading\n```\n\n[a]: /b\n\nInstall\n-------\ntext\n## Use\n# End\n',
    ['Guide 4-15', 'Guide.Install 12-14', 'Guide.Use 15-15', 'End 16-16'],
  ],
};
