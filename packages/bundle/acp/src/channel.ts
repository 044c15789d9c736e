import type * as acp from '@agentclientprotocol/sdk'
import { escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { formatCodeFence, createTextBlock } from './content.ts'

export interface Editor {
  client: acp.AgentContext
  capabilities: acp.ClientCapabilities
}

/** Sends one session's notifications and requests to the editor, in order. */
export class Channel {
  private sent: Promise<void> = Promise.resolve()

  constructor(
    private readonly ctx: Context,
    readonly editor: Editor,
    readonly sessionId: string,
  ) {}

  /** Pass a function for an update that is built asynchronously, such as an image. Its order is preserved. */
  send(update: acp.SessionUpdate | (() => Promise<acp.SessionUpdate>)): void {
    const { editor, sessionId } = this
    const sendNotification = async (): Promise<void> => {
      const params = { sessionId, update: typeof update === 'function' ? await update() : update }
      // Fails only after the editor has disconnected, which terminates dsh.
      await editor.client.notify('session/update', params).catch(() => {})
    }
    this.sent = this.sent.then(sendNotification).catch((error: unknown) => this.ctx.logger.error(error))
  }

  /** Sends `message`, which comes from dsh and not the model, as a paragraph of the conversation. */
  sendParagraph(message: string): void {
    const paragraph = /[\n<[*_`]/.test(message) ? formatCodeFence(message) : escapeControls(message)
    this.send({ sessionUpdate: 'agent_message_chunk', content: createTextBlock(`\n\n${paragraph}\n\n`) })
  }

  warn(title: string): void {
    if (this.editor.capabilities.session?.notices)
      this.send({ sessionUpdate: 'notice', severity: 'warning', title: escapeControls(title) })
    else this.sendParagraph(title)
  }

  /** Resolves when all queued updates have been written. */
  flush(): Promise<void> {
    return this.sent
  }

  /** Aborting `signal` notifies the editor that the request is cancelled. */
  async request<Method extends acp.ClientRequestMethod>(
    method: Method,
    params: acp.ClientRequestParamsByMethod[Method],
    signal: AbortSignal | undefined,
  ): Promise<acp.ClientRequestResponsesByMethod[Method]> {
    await this.sent
    signal?.throwIfAborted()
    return this.editor.client.request(method, params, { cancellationSignal: signal })
  }
}
