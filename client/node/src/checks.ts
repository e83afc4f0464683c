// Single values of a request, and the errors that refuse them. `at` says where a value stands.

import { inspect } from "node:util";

import { type DescEnum, ScalarType } from "@bufbuild/protobuf";

export function mismatch(at: string, value: unknown, wanted: string): TypeError {
  return new TypeError(`${at} is ${inspect(value, { depth: 0, breakLength: Infinity })}, but must be ${wanted}`);
}

export function unknownName(at: string, name: string, known: readonly string[]): TypeError {
  const plain = (text: string) => text.toLowerCase().replaceAll("_", "");
  const close = known.find((one) => plain(one).startsWith(plain(name)));
  const hint = close ? `did you mean '${close}'?` : `there are ${known.join(", ")}`;
  return new TypeError(`${at} has no '${name}'; ${hint}`);
}

export function refuseUnknown(at: string, object: object, known: readonly string[]): void {
  const name = Object.keys(object).find((key) => !known.includes(key));
  if (name !== undefined) throw unknownName(at, name, known);
}

/** For arguments, where a missing one must not pass as a field that is left out. */
export function required<Values extends object>(at: string, values: Values): Values {
  for (const [name, value] of Object.entries(values)) {
    if (value == null) throw mismatch(`${at}.${name}`, value, "given");
  }
  return values;
}

export function enumValue({ values }: DescEnum, value: unknown, at: string): number {
  const name = typeof value === "string" && value.toUpperCase().replaceAll("-", "_");
  const found = values.find((one) => one.number === value || one.localName === name);
  if (!found)
    throw mismatch(
      at,
      value,
      `one of ${values
        .slice(1)
        .map((one) => one.localName)
        .join(", ")}`,
    );
  return found.number;
}

export function scalar(type: ScalarType, value: unknown, at: string): unknown {
  const converted = convert(type, value);
  if (converted === undefined) throw mismatch(at, value, `of the type ${ScalarType[type].toLowerCase()}`);
  return converted;
}

function convert(type: ScalarType, value: unknown): unknown {
  const digits = typeof value === "bigint" || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value));
  const number = typeof value === "number" || digits ? Number(value) : undefined;
  const within = (least: number, greatest: number) =>
    number !== undefined && Number.isInteger(number) && number >= least && number <= greatest;
  switch (type) {
    case ScalarType.STRING:
      return typeof value === "string" ? value : undefined;
    case ScalarType.BOOL:
      return typeof value === "boolean" || value === 0 || value === 1 ? Boolean(value) : undefined;
    case ScalarType.BYTES:
      return value instanceof Uint8Array ? value : undefined;
    case ScalarType.DOUBLE:
    case ScalarType.FLOAT:
      return number;
    case ScalarType.UINT64:
    case ScalarType.FIXED64:
      return within(0, 2 ** 64) ? BigInt(value as bigint | number | string) : undefined;
    case ScalarType.UINT32:
      return within(0, 2 ** 32 - 1) ? number : undefined;
    default:
      return within(-(2 ** 31), 2 ** 31 - 1) ? number : undefined;
  }
}
