/** Which nodes of each grammar are definitions, and where their names are. */
import type { Node } from 'web-tree-sitter';
import type { Language } from './languages.ts';

export interface Naming {
  /** The node that holds the name. */
  at: Node;
  /** The name, where it is not simply that node's text. */
  name?: string;
  /** A variable or a declaration without a body, which counts only outside functions and classes. */
  topLevelOnly?: boolean;
}

/** Gives nothing for a node of its type that defines nothing. */
type Rule = (node: Node) => Naming | undefined;

const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function|class)$/;
const TEST_CALL = /^(RSpec\.)?(describe|context|suite|it|test|specify|bench)\b/;

function field(name: string, topLevelOnly = false): Rule {
  return (node) => {
    const at = node.childForFieldName(name);
    return at ? { at, topLevelOnly } : undefined;
  };
}

const named = field('name');

function each(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(' ').map((type) => [type, rule]));
}

/** A name that is given a function is a definition anywhere. With another value it is one only as `otherwise` says. */
function binding(nameField: string, valueField: string, otherwise?: 'top level'): Rule {
  return (node) => {
    const isFunction = FUNCTION_VALUE.test(node.childForFieldName(valueField)?.type ?? '');
    const at = isFunction || otherwise ? node.childForFieldName(nameField) : undefined;
    if (!at || at.type.endsWith('_pattern')) return undefined;
    return { at, name: at.text.replace(/^this\.|\.prototype\b|^['"]|['"]$/g, ''), topLevelOnly: !isFunction };
  };
}

/** A test or a group of tests is named by its title, as in `it('adds', …)`. */
function testCall(node: Node): Naming | undefined {
  if (node.endPosition.row === node.startPosition.row || !TEST_CALL.test(node.text)) return undefined;
  const args = node.childForFieldName('arguments')?.namedChildren ?? [];
  const hasBody = node.childForFieldName('block') || args.some(({ type }) => FUNCTION_VALUE.test(type));
  const [at] = args;
  return at && hasBody && /string|constant|scope_resolution/.test(at.type)
    ? { at, name: at.text.replace(/^['"`]|['"`]$/g, '') }
    : undefined;
}

/** C puts a name at the bottom of nested declarators, as in `*(*name)(int)`. */
function declared(node: Node): Naming | undefined {
  let at = node.childForFieldName('declarator');
  while (at?.type.endsWith('_declarator')) at = at.childForFieldName('declarator') ?? at.lastNamedChild;
  // A template's arguments are no part of the name, nor is a macro around the parameters, as in `name OF((int))`.
  const name = at?.text.replace(/(?<!operator\W*)<.*>|(?<!operator)\s+[A-Z_]+$/s, '').replaceAll('::', '.');
  return at ? { at, name } : undefined;
}

/** A macro with a block after it looks like a function without a type: a test, as in `TEST(Suite, Name)`, or a loop. */
function cFunction(node: Node): Naming | undefined {
  const naming = declared(node);
  if (!naming || node.childForFieldName('type')) return naming;
  const titles = /^[A-Z_]*TEST[A-Z_]*$/.test(naming.at.text) ? naming.at.nextNamedSibling : undefined;
  if (titles) return { at: titles, name: titles.namedChildren.map(({ text }) => text).join('.') };
  return node.parent?.type === 'compound_statement' ? undefined : naming;
}

function typeName(node: Node | null): string | undefined {
  return node?.descendantsOfType('type_identifier')[0]?.text ?? node?.text;
}

const SCRIPT: Record<string, Rule> = {
  ...each('function_declaration generator_function_declaration function_signature class_declaration', named),
  ...each('abstract_class_declaration method_definition method_signature abstract_method_signature', named),
  ...each('interface_declaration type_alias_declaration enum_declaration internal_module module', named),
  variable_declarator: binding('name', 'value', 'top level'),
  assignment_expression: binding('left', 'right', 'top level'),
  public_field_definition: binding('name', 'value'),
  field_definition: binding('property', 'value'),
  pair: binding('key', 'value'),
  call_expression: testCall,
  export_statement(node) {
    const value = node.childForFieldName('value');
    const at = value && value.type !== 'identifier' && node.children.find(({ type }) => type === 'default');
    return at ? { at } : undefined;
  },
};

const C: Record<string, Rule> = {
  function_definition: cFunction,
  type_definition: declared,
  ...each('preproc_def preproc_function_def namespace_definition alias_declaration concept_definition', named),
  ...each('struct_specifier union_specifier enum_specifier class_specifier', (node) =>
    node.childForFieldName('body') ? named(node) : undefined,
  ),
  declaration(node) {
    const naming = declared(node);
    // In a class, it declares a constructor, a destructor or a template.
    const isMember = [node.parent, node.parent?.parent].some((above) => above?.type === 'field_declaration_list');
    return naming && { ...naming, topLevelOnly: !isMember || node.parent?.type === 'friend_declaration' };
  },
  field_declaration: (node) =>
    node.childForFieldName('declarator')?.descendantsOfType('function_declarator').length ? declared(node) : undefined,
};

const CLASSES = each(
  'class_declaration interface_declaration enum_declaration record_declaration method_declaration constructor_declaration',
  named,
);

export const RULES: Record<Exclude<Language, 'markdown'>, Record<string, Rule>> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: { ...each('function_definition class_definition', named), assignment: field('left', true) },
  go: {
    ...each('function_declaration type_spec type_alias method_elem', named),
    ...each('const_spec var_spec', field('name', true)),
    method_declaration(node) {
      const at = node.childForFieldName('name');
      return at ? { at, name: `${typeName(node.childForFieldName('receiver'))}.${at.text}` } : undefined;
    },
  },
  rust: {
    ...each('function_item function_signature_item struct_item enum_item union_item trait_item type_item', named),
    ...each('mod_item const_item static_item macro_definition', named),
    impl_item(node) {
      const at = node.childForFieldName('type');
      return at ? { at, name: typeName(at) } : undefined;
    },
  },
  java: { ...CLASSES, ...each('annotation_type_declaration compact_constructor_declaration', named) },
  c: C,
  cpp: C,
  'c-sharp': {
    ...CLASSES,
    ...each('namespace_declaration struct_declaration delegate_declaration property_declaration', named),
    ...each('destructor_declaration local_function_statement event_declaration', named),
    operator_declaration: field('operator'),
    conversion_operator_declaration: field('type'),
    indexer_declaration(node) {
      const at = node.children.find(({ type }) => type === 'this');
      return at && { at };
    },
  },
  php: { ...CLASSES, ...each('function_definition trait_declaration', named) },
  ruby: {
    ...each('method singleton_method', named),
    ...each('class module', (node) => {
      const at = node.childForFieldName('name');
      return at ? { at, name: at.text.replaceAll('::', '.') } : undefined;
    }),
    assignment(node) {
      const at = node.childForFieldName('left');
      return at?.type === 'constant' ? { at } : undefined;
    },
    call: testCall,
  },
};
