document_id: Build indexes concurrently in migrations
extracted_at: '2026-12-21T02:54:47.317670Z'
entities:
- name: postgres
  type: concept
  description: ''
- name: migrations
  type: concept
  description: ''
- name: table lock
  type: concept
  description: ''
- name: indexes
  type: concept
  description: ''
relationships:
- source: indexes
  target: table lock
  type: relates_to
  description: ''
  strength: 7
- source: migrations
  target: postgres
  type: relates_to
  description: ''
  strength: 5
