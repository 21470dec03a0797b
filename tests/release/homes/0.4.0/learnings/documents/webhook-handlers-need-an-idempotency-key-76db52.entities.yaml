document_id: Webhook handlers need an idempotency key
extracted_at: '2026-12-24T05:18:47.317670Z'
entities:
- name: webhooks
  type: concept
  description: ''
- name: idempotency
  type: concept
  description: ''
- name: payments
  type: concept
  description: ''
- name: postgres
  type: concept
  description: ''
relationships:
- source: idempotency
  target: webhooks
  type: relates_to
  description: ''
  strength: 9
