/** A `d` with a gap between its bowl and its stem. `logo.svg` contains the same shape. */
export function Logo({ size = 24 }: { size?: number }) {
  return (
    <svg className="dsh-logo" width={size} height={size} viewBox="0 0 32 32" aria-hidden>
      <rect width={32} height={32} rx={9} />
      <path d="M20.5 8v15.5H15a5 5 0 0 1 0-10h1" strokeWidth={3} strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}
