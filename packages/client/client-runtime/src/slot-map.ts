export type SlotKind = 'single' | 'list' | 'keyed' | 'chain'

/** A slot's kind, and the props that its owner passes. */
export interface SlotSpec<Kind extends SlotKind, Props = object> {
  kind: Kind
  props: Props
}

export interface SessionProps {
  /** Undefined for a new session, until its first message is sent. */
  sessionId: string | undefined
}

type OpenFile = (path: string) => void

/** Every slot by name. To add one, merge into this and call `ctx.slots.declare`. */
export interface SlotMap {
  root: SlotSpec<'single'>
  sidebar: SlotSpec<'single'>
  main: SlotSpec<'chain', { path: string }>
  'shell.overlay': SlotSpec<'list'>
  'sidebar.footer.action': SlotSpec<'list', { wide: boolean }>
  'settings.section': SlotSpec<'list', { close: () => void }>
  'settings.general.item': SlotSpec<'list'>
  /** Keyed by settings namespace. */
  'settings.plugin.item': SlotSpec<'keyed'>
  /** Cards on the same page that belong to no namespace. */
  'settings.plugin.card': SlotSpec<'list'>
  'conversation.view': SlotSpec<'list', SessionProps & { inspect?: unknown; onInspectDone?: () => void }>
  'conversation.composer': SlotSpec<'single', SessionProps>
  'conversation.empty': SlotSpec<'list', SessionProps>
  'conversation.status': SlotSpec<'list', SessionProps>
  'conversation.session.header.actions': SlotSpec<'list', SessionProps>
  'conversation.input.dock': SlotSpec<'list', SessionProps>
  'conversation.input.right': SlotSpec<'list', SessionProps>
  'conversation.input.overlay': SlotSpec<'list', SessionProps>
  'conversation.composer.dock': SlotSpec<'list', SessionProps>
  'conversation.chat.assistant-actions': SlotSpec<'list', SessionProps & { messageId: string }>
  'conversation.chat.user-actions': SlotSpec<'list', SessionProps & { turn: number }>
  'conversation.chat.turnTail': SlotSpec<'chain', SessionProps & { turn: number; seq: number; openFile: OpenFile }>
  /** Keyed by the kind of node. */
  'conversation.chat.node': SlotSpec<'keyed', SessionProps & { node?: unknown }>
  /** Keyed by tool name. */
  'tool.call.toolview': SlotSpec<
    'keyed',
    SessionProps & { callId: string; toolName: string; block: unknown; cwd?: string; openFile: OpenFile }
  >
}

export type SlotName = keyof SlotMap
export type SlotProps<Name extends SlotName> = SlotMap[Name]['props']

export const BUILT_IN_SLOTS = {
  root: 'single',
  sidebar: 'single',
  main: 'chain',
  'shell.overlay': 'list',
  'sidebar.footer.action': 'list',
  'settings.section': 'list',
  'settings.general.item': 'list',
  'settings.plugin.item': 'keyed',
  'settings.plugin.card': 'list',
  'conversation.view': 'list',
  'conversation.composer': 'single',
  'conversation.empty': 'list',
  'conversation.status': 'list',
  'conversation.session.header.actions': 'list',
  'conversation.input.dock': 'list',
  'conversation.input.right': 'list',
  'conversation.input.overlay': 'list',
  'conversation.composer.dock': 'list',
  'conversation.chat.assistant-actions': 'list',
  'conversation.chat.user-actions': 'list',
  'conversation.chat.turnTail': 'chain',
  'conversation.chat.node': 'keyed',
  'tool.call.toolview': 'keyed',
} satisfies { [Name in SlotName]?: SlotMap[Name]['kind'] }
