/**
 * Splits `chunks` at `separator`, and yields the records of each chunk. A record is truncated to `maxLength` code
 * units, which bounds memory use for any line length.
 */
export async function* splitRecords(
  chunks: AsyncIterable<string> | Iterable<string>,
  separator: string,
  maxLength: number,
): AsyncIterable<string[]> {
  let partial = ''
  for await (const chunk of chunks) {
    const records = (partial + chunk).split(separator).map((record) => record.slice(0, maxLength))
    partial = records.pop()!
    yield records
  }
  if (partial) yield [partial]
}
