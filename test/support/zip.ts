import { inflateRawSync } from 'node:zlib';

/** The files of a small zip, by name, read from its central directory. */
export function unzip(zip) {
  const end = zip.lastIndexOf('PK\x05\x06');
  const files = new Map();
  for (let at = zip.readUInt32LE(end + 16); files.size < zip.readUInt16LE(end + 10); ) {
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((offset) =>
      zip.readUInt16LE(at + offset),
    );
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const stored = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    const isDeflated = zip.readUInt16LE(at + 10) === 8;
    files.set(
      zip.toString('utf8', at + 46, at + 46 + nameLength),
      isDeflated ? inflateRawSync(stored) : stored,
    );
    at += 46 + nameLength + extraLength + commentLength;
  }
  return files;
}
