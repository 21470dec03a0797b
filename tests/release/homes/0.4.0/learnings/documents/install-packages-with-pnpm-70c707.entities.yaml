document_id: Install packages with pnpm
extracted_at: '2026-12-23T10:06:47.317670Z'
entities:
- name: pnpm
  type: concept
  description: ''
- name: node
  type: concept
  description: ''
- name: lockfile
  type: concept
  description: ''
- name: ci
  type: concept
  description: ''
relationships: []
