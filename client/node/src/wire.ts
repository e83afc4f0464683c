// Messages as gRPC's buffers. Encoding comes before a call, so that a faulty value fails nothing else.

import { create, type DescMessage, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

export function encode<Schema extends DescMessage>(schema: Schema, init: MessageInitShape<Schema>): Buffer {
  const bytes = toBinary(schema, create(schema, init));
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function decoder<Schema extends DescMessage>(schema: Schema) {
  return (bytes: Buffer) => fromBinary(schema, bytes);
}

export const alreadyEncoded = (bytes: Buffer) => bytes;
