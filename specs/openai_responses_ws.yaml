name: openai_responses_ws
extends: openai_responses
service: openai_responses
about: OpenAI's Responses API over a WebSocket.
source: openai 3.77, openai/types/responses/responses_client_event.py and responses_server_event.py
evidence: docs

options:
  organization: {about: The id of the organization to bill., env: OPENAI_ORG_ID}
  project: {about: The id of the project to bill., env: OPENAI_PROJECT_ID}

http:
  transport: websocket
  transport_settings:
    # The service ends a connection after 60 minutes. This leaves the last turn ten.
    reuse_seconds: "3000"
  base_url_env: OPENAI_BASE_URL
  key_env: OPENAI_API_KEY
  price_list: openai
  telemetry_name: openai

# Each message is one event. A recording of them has one on each line.
stream:
  framing: ndjson
  frames:
    done: null
    error: null

response: null

errors:
  retry_after: [error.headers.retry-after]
  codes:
    # It comes with the status 400, but a new connection cures it.
    websocket_connection_limit_reached: overloaded

request:
  body:
    type: response.create
    stream: null

examples:
  turn:
    stream:
      - {type: response.created, response: {id: r1, model: m}}
      - {type: response.output_item.done, output_index: 0, item: {type: reasoning, id: rs1, summary: [], encrypted_content: ZW5j}}
      - {type: response.output_text.delta, output_index: 1, item_id: m1, delta: Hej}
      - {type: response.output_text.delta, output_index: 1, item_id: m1, delta: " då."}
      - {type: response.output_item.done, output_index: 1, item: {type: message, id: m1, content: [{text: Hej då.}]}}
      - {type: response.completed, response: {status: completed, usage: {input_tokens: 3, output_tokens: 2}}}
    request: {stream: true}
    expect:
      text: Hej då.
      finish_reason: stop
      sends: {type: response.create, stream: null, input.1.encrypted_content: ZW5j}
  error_with_a_status:
    stream:
      - {type: error, status: 429, error: {type: requests, message: Slow down}}
    expect: {error: RateLimitError}
  connection_too_old:
    stream:
      - {type: error, status: 400, error: {type: invalid_request_error, code: websocket_connection_limit_reached, message: Reconnect}}
    expect: {error: OverloadedError}
