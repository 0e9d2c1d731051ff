name: openai_responses
about: OpenAI's Responses API.
source: openai 3.77, openai/types/responses
evidence: recorded
include: [
  common/errors, common/finish_reasons, schemas/openai, types, rules, errors, request,
  serve_answers, serve_requests, serve_examples, serve_http, common/openai_operations,
  common/openai_token_count, operations, examples, tools,
]

options:
  organization: {about: The id of the organization to bill., env: OPENAI_ORG_ID}
  project: {about: The id of the project to bill., env: OPENAI_PROJECT_ID}

http:
  base_url: https://api.openai.com/v1
  maker_of: gpt
  base_url_env: OPENAI_BASE_URL
  path: /responses
  key_env: OPENAI_API_KEY
  headers:
    openai-organization: "{organization}"
    openai-project: "{project}"
  price_list: openai
  telemetry_name: openai

state:
  waiting_for: str?  # an item that the client must answer, other than a function call
  answered: bool  # some of a message has come

# An item is identified by its `output_index`. `response.completed`, `response.incomplete` and
# `response.failed` end the stream.
stream:
  framing: sse
  tag: type
  frames:
    done: {data: "[DONE]"}
    error: {event: error, fail: data}
    untagged_error: {has: error, fail: data}
  events:
    response.created:
      fields:
        response.id: str?
        response.model: str?
      meta: {id: response.id, model: response.model}
    response.output_text.delta:
      type: Fragment
      text: {key: "first(output_index, item_id)", id: item_id, add: delta}
      set: {answered: true}
    response.reasoning_summary_text.delta:
      type: Fragment
      fields:
        summary_index: int?
      reasoning: {key: "first(output_index, item_id)", id: item_id, add: delta, section: summary_index}
    response.reasoning_text.delta:
      type: Fragment
      reasoning: {key: "first(output_index, item_id)", id: item_id, add: delta}
    response.function_call_arguments.delta:
      type: Fragment
      call: {key: "first(output_index, item_id)", add: delta}
    response.custom_tool_call_input.delta: &native_input
      fields:
        output_index: int?
        item_id: str?
        delta: {type: "str?", lenient: true}
      native: {key: '"native" + json(first(output_index, item_id))', add: delta}
    response.apply_patch_call_operation_diff.delta: *native_input
    response.code_interpreter_call_code.delta: *native_input
    response.mcp_call_arguments.delta: *native_input
    response.shell_call_command.delta: *native_input
    response.refusal.delta:
      type: Fragment
      refusal: {key: "first(output_index, item_id)", id: item_id, add: delta}
      set: {answered: true}
    response.output_text.done: &finished_text
      type: FinishedPiece
      when: part.type != "reasoning_text" and (text or refusal or part.text or part.refusal)
      text: {key: "first(output_index, item_id)", id: item_id, so_far: text or part.text, section: content_index}
      refusal: {key: "first(output_index, item_id)", id: item_id, so_far: refusal or part.refusal, section: content_index}
      set: {answered: true}
    response.refusal.done: *finished_text
    response.content_part.done: *finished_text
    response.reasoning_summary_text.done: &finished_reasoning
      type: FinishedPiece
      reasoning:
        key: first(output_index, item_id)
        id: item_id
        so_far: text or part.text
        section: first(summary_index, content_index)
    response.reasoning_summary_part.done: *finished_reasoning
    response.reasoning_text.done: *finished_reasoning
    response.function_call_arguments.done:
      fields:
        output_index: int?
        item_id: str?
        arguments: str | object?
      when: started(first(output_index, item_id))
      call: {key: "first(output_index, item_id)", arguments: arguments}
    response.output_item.added:
      fields:
        output_index: int?
        item: Item
      match: item
      cases:
        function_call:
          call:
            key: first(output_index, item.id, item.call_id)
            id: item.call_id
            name: item.name
            arguments: item.arguments
            keep:  # a server that relays the call needs these before its end
              id: item.id
              namespace: item.namespace
              caller: item.caller
              async: item.in_background
        other:
          native:
            key: '"native" + json(first(output_index, item.id, item.call_id))'
            kind: tag(item)
            id: item.id
            name: item.name or tag(item)
    response.output_item.done:
      fields:
        output_index: int?
        item: Item
      run: item(first(output_index, item.id, item.call_id), item)
      match: item
      cases:
        message:
          set: {answered: true}
        other: ignore
    response.completed:
      fields: {response: Response}
      run: response(response, "completed")
    response.incomplete:
      fields: {response: Response}
      run: response(response, "incomplete")
    response.failed:
      fields: {response: Response}
      run: response(response, "failed")
    error:
      fail: raw(event)
    # Progress reports, and pieces of what response.output_item.done brings whole.
    keepalive: ignore
    ping: ignore
    response.queued: ignore
    response.in_progress: ignore
    response.content_part.*: ignore
    response.output_text.annotation.added: ignore
    response.reasoning_summary_part.*: ignore
    response.apply_patch_call*: ignore
    response.code_interpreter_call*: ignore
    response.compaction.*: ignore
    response.custom_tool_call*: ignore
    response.file_search_call*: ignore
    response.image_generation_call*: ignore
    response.mcp_*: ignore
    response.shell_call*: ignore
    response.web_search_call*: ignore

response:
  type: Response
  markers: [output, error]
  when: status not in ["queued", "in_progress"]
  run: response(event, "")

usage:
  type: Counts
  input_tokens: input_tokens
  output_tokens: output_tokens
  cache_read_tokens: input_tokens_details.cached_tokens
  cache_write_tokens: input_tokens_details.cache_write_tokens
  reasoning_tokens: output_tokens_details.reasoning_tokens

models:
  # Open models come first, since the names of those trained from them mention others.
  families: [deepseek, kimi, qwen, glm, llama, mistral, gpt_oss, claude, gpt, gemini, grok, nova]
