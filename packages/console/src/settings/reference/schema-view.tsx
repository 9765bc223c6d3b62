import { Code, Text } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { Fold } from './fold.tsx';

type Schema = z.core.JSONSchema.JSONSchema;

interface NodeProps {
  node: Schema;
  root: Schema;
}

const RULES = ['minimum', 'exclusiveMinimum', 'maximum', 'maxLength', 'maxItems', 'format'] as const;

export function SchemaView({ schema }: { schema: z.ZodType }): ReactNode {
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return <Members node={root} root={root} />;
}

/** Descriptions mark names with backticks. */
export function Prose({ text = '' }: { text?: string | undefined }): ReactNode {
  return text.split('`').map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <Code key={index} color="gray" highContrast>
        {piece}
      </Code>
    ),
  );
}

function Members({ node, root }: NodeProps): ReactNode {
  const { required = [] } = innermost(node, root);
  return (
    <div className="reference-fields">
      {membersOf(node, root).map(([name, member]) => (
        <Member key={name} name={name} node={member} root={root} isRequired={required.includes(name)} />
      ))}
    </div>
  );
}

function Member({
  name,
  node,
  root,
  isRequired,
}: NodeProps & { name: string; isRequired: boolean }): ReactNode {
  const own = resolve(node, root);
  const rules = RULES.filter(
    (rule) => own[rule] !== undefined && Math.abs(Number(own[rule])) !== Number.MAX_SAFE_INTEGER,
  );
  const facts = [
    typeOf(node, root),
    isRequired && 'required',
    ...rules.map((rule) => `${rule} ${own[rule]}`),
  ];
  const summary = (
    <>
      <Code variant="ghost" color="gray" highContrast weight="bold">
        {name}
      </Code>{' '}
      <Text size="1" color="gray">
        {facts.filter(Boolean).join(' · ')}
      </Text>
      <span className="reference-about">
        <Prose text={own.description} />
      </span>
    </>
  );
  if (membersOf(node, root).length === 0) return <div>{summary}</div>;
  return <Fold summary={summary}>{() => <Members node={node} root={root} />}</Fold>;
}

/** An object's fields, or a union's forms if any of them has fields. */
function membersOf(node: Schema, root: Schema): [string, Schema][] {
  const { properties, anyOf, oneOf } = innermost(node, root);
  if (properties) return Object.entries(properties as Record<string, Schema>);
  const forms = anyOf ?? oneOf ?? [];
  if (!forms.some((form) => innermost(form, root).properties || resolve(form, root).items)) return [];
  return forms.map((form, index) => {
    const tag = (resolve(form, root).properties?.type as Schema | undefined)?.const;
    return [tag ? String(tag) : `Form ${index + 1}`, form];
  });
}

function resolve({ $ref, ...node }: Schema, root: Schema): Schema {
  if (!$ref) return node;
  const target = $ref === '#' ? root : root.$defs?.[$ref.replace('#/$defs/', '')];
  return { ...resolve(target ?? {}, root), ...node };
}

/** What a list or a map holds, or else the node itself. */
function innermost(node: Schema, root: Schema): Schema {
  const own = resolve(node, root);
  const held = own.properties ? undefined : (own.items ?? own.additionalProperties);
  return typeof held === 'object' && !Array.isArray(held) ? resolve(held, root) : own;
}

function typeOf(node: Schema, root: Schema): string {
  const { type, const: constant, enum: values, anyOf, oneOf } = resolve(node, root);
  if (constant !== undefined) return JSON.stringify(constant);
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const types = type ?? (anyOf ?? oneOf)?.map((form) => resolve(form, root).type ?? 'object') ?? 'any';
  return [...new Set([types].flat(2))].join(' | ');
}
