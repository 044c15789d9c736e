import { Session } from '@dsh/session'

export const apply = () => console.error(Session.create('from the checkout').id)
