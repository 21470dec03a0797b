document_id: Redis holds sessions, so it must not evict
extracted_at: '2026-09-28T12:30:47.317670Z'
entities:
- name: redis
  type: concept
  description: ''
- name: terraform
  type: concept
  description: ''
relationships: []
