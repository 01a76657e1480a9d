/** Which nodes of each grammar are definitions, and where their names are. */
import type { Node } from 'web-tree-sitter';
import type { Language } from './languages.ts';

export interface Naming {
  /** The node that holds the name. */
  at: Node;
  /** The name, where it is not simply that node's text. */
  name?: string;
  /** A variable, a route or a declaration without a body, which counts only outside functions and classes. */
  topLevelOnly?: boolean;
  /** A variable or a constant of a class. */
  isField?: boolean;
}

/** Gives nothing for a node of its type that defines nothing. */
type Rule = (node: Node) => Naming | undefined;

const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function|class)$/;
const FIELD_DECLARATION = /^(field|event_field|constant)_declaration$/;
const TEST_CALL = /^(RSpec\.)?(describe|context|suite|it|test|specify|bench)\b/;

function field(name: string, topLevelOnly = false): Rule {
  return (node) => {
    const at = node.childForFieldName(name);
    return at ? { at, topLevelOnly } : undefined;
  };
}

const named = field('name');

/** Some grammars do not mark a field's name, which then comes first. */
function classField(node: Node): Naming | undefined {
  const at = node.childForFieldName('name') ?? node.firstNamedChild;
  return at ? { at, isField: true } : undefined;
}

/** Java and C# declare local variables with the same node as fields. */
function fieldDeclarator(node: Node): Naming | undefined {
  const isField = [node.parent, node.parent?.parent].some((above) => FIELD_DECLARATION.test(above?.type ?? ''));
  return isField ? classField(node) : undefined;
}

function each(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(' ').map((type) => [type, rule]));
}

/** A function, also one that another wraps, as in `useCallback(() => …)`. */
function isFunction(value: Node | null | undefined): boolean {
  const isWrapped = value?.childForFieldName('function')?.type === 'identifier';
  return FUNCTION_VALUE.test((isWrapped ? value?.childForFieldName('arguments')?.firstNamedChild : value)?.type ?? '');
}

/** A name that is given a function is a definition anywhere. With another value it is one only as `otherwise` says. */
function binding(nameField: string, valueField: string, otherwise?: Omit<Naming, 'at'>): Rule {
  return (node) => {
    const kind = isFunction(node.childForFieldName(valueField)) ? {} : otherwise;
    const at = kind && node.childForFieldName(nameField);
    if (!at || at.type.endsWith('_pattern')) return undefined;
    return { ...kind, at, name: at.text.replace(/^this\.|\.prototype\b|^['"]|['"]$/g, '') };
  };
}

/**
 * A call with a title and a body is named by that title: a test or a group of tests anywhere, as in `it('adds', …)`,
 * and any other at the top level, such as the route `app.get('/users', …)`.
 */
function titledCall(node: Node): Naming | undefined {
  if (node.endPosition.row === node.startPosition.row) return undefined;
  const args = node.childForFieldName('arguments')?.namedChildren ?? [];
  const hasBody = node.childForFieldName('block') || args.some(({ type }) => FUNCTION_VALUE.test(type));
  const [at] = args;
  return at && hasBody && /string|constant|scope_resolution/.test(at.type)
    ? { at, name: at.text.replace(/^['"`]|['"`]$/g, ''), topLevelOnly: !TEST_CALL.test(node.text) }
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
  variable_declarator: binding('name', 'value', { topLevelOnly: true }),
  assignment_expression: binding('left', 'right', { topLevelOnly: true }),
  public_field_definition: binding('name', 'value', { isField: true }),
  field_definition: binding('property', 'value', { isField: true }),
  pair: binding('key', 'value'),
  call_expression: titledCall,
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
  field_declaration(node) {
    const naming = declared(node);
    const isField = !node.childForFieldName('declarator')?.descendantsOfType('function_declarator').length;
    return naming && { ...naming, isField };
  },
};

const CLASSES = each(
  'class_declaration interface_declaration enum_declaration record_declaration method_declaration constructor_declaration',
  named,
);

export const RULES: Record<Exclude<Language, 'markdown'>, Record<string, Rule>> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: {
    ...each('function_definition class_definition', named),
    ...each('assignment type_alias_statement', (node) => {
      const body = (node.type === 'assignment' ? node.parent : node)?.parent;
      const isField = body?.parent?.type === 'class_definition';
      const at = node.childForFieldName('left');
      return at ? { at, isField, topLevelOnly: !isField } : undefined;
    }),
  },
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
  java: {
    ...CLASSES,
    ...each('annotation_type_declaration compact_constructor_declaration', named),
    enum_constant: classField,
    variable_declarator: fieldDeclarator,
  },
  c: C,
  cpp: C,
  'c-sharp': {
    ...CLASSES,
    ...each('namespace_declaration struct_declaration delegate_declaration property_declaration', named),
    ...each('destructor_declaration local_function_statement event_declaration', named),
    enum_member_declaration: classField,
    variable_declarator: fieldDeclarator,
    operator_declaration: field('operator'),
    conversion_operator_declaration: field('type'),
    indexer_declaration(node) {
      const at = node.children.find(({ type }) => type === 'this');
      return at && { at };
    },
  },
  php: {
    ...CLASSES,
    ...each('function_definition trait_declaration', named),
    ...each('const_element property_element enum_case', classField),
  },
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
    call: titledCall,
  },
};
