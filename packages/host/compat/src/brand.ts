/** The original has a branded type for each kind of id. At run time, every id is a string. */
export const brandId = (id: string): string => id
