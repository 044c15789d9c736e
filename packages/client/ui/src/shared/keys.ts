import type { KeyboardEvent } from 'react'

/** True during IME composition. Safari ends the composition before `keydown`, so only `keyCode` 229 indicates it. */
export const isComposing = ({ nativeEvent }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229

/** True if the primary pointer is coarse, which usually implies a virtual keyboard. */
export const isTouchScreen = (): boolean => matchMedia('(pointer: coarse)').matches
