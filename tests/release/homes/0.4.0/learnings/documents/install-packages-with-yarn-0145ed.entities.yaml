document_id: Install packages with yarn
extracted_at: '2026-07-28T12:30:47.317670Z'
entities:
- name: node
  type: concept
  description: ''
- name: lockfile
  type: concept
  description: ''
relationships: []
