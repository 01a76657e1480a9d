export { parse as parseYaml, parseAllDocuments as parseYamlDocuments } from 'yaml';
