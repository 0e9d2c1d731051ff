name: openai
extends: openai_compatible
about: OpenAI's chat completions.
source: openai 3.77, openai/_client.py and openai/types/chat
evidence: recorded
include: [schemas/openai, common/openai_token_count]

options:
  organization: {about: The id of the organization to bill., env: OPENAI_ORG_ID}
  project: {about: The id of the project to bill., env: OPENAI_PROJECT_ID}

http:
  base_url: https://api.openai.com/v1
  maker_of: gpt
  base_url_env: OPENAI_BASE_URL
  key_env: OPENAI_API_KEY
  headers:
    openai-organization: "{organization}"
    openai-project: "{project}"
  price_list: openai

request:
  caches_by_itself: true
  history: {file_store: openai openai_responses}
  body:
    top_k: null
    user: $user_id
    prompt_cache_key: $cache_key
  parts:
    document:  # gateways take other media as a file part, but OpenAI does not
      $when: '"audio/" not in media_type and "video/" not in media_type'
  provider_tools:
    web_search:
      $when: '"search" in model'  # other models search only through the Responses API
      body:
        web_search_options:
          $first:
            - search_context_size: $context_size
              user_location:
                $when: country or region or city or timezone
                type: approximate
                approximate: {country: $country, region: $region, city: $city, timezone: $timezone}
            - {}

models:
  rules:
    needs_responses:
      why: >-
        From GPT-5.4, chat completions refuses tools while the model reasons, so Responses serves these.
        A request stays here if it needs something that only this API has, and fits it.
      source: pydantic-ai 2.85, profiles/openai.py
      own_address: true
      names: ^(?!(ft-)?((chat)?gpt-(3|4o?|audio|oss|5(?!-([4-9]|\d\d)\b))|o[134]|chat-latest)\b)
      served_by: openai_responses
      # Chat completions stores nothing unless it is asked to.
      served_with: &stateless {store: false, include: [reasoning.encrypted_content]}
      stays_for:
        [seed, stop, presence_penalty, frequency_penalty, n, logit_bias, response_format, verbosity,
         reasoning_effort, max_completion_tokens, modalities, audio, prediction, web_search_options,
         logprobs, top_logprobs, max_tokens, stream_options, functions, function_call]
      while_reasoning: {tools: false}
      example:
        request: {model: gpt-6.1-sol, own_address: true, tools: [{name: add}]}
        expect: {error: UnsupportedError}
    only_responses:
      why: These do not exist on chat completions.
      source: litellm 1.115's model table
      own_address: true
      names: ^(gpt|o\d).*-(pro|codex|deep-research|healthcare) | ^(codex|computer-use)
      served_by: openai_responses
      served_with: *stateless
      stays_for: []

operations:
  by_name:
    count_tokens: {chat_spec: openai_responses}  # only that API counts
    # Its SDK asks for this too: openai 3.77, resources/embeddings.py. Not all of its kin have it.
    embed: {body: {encoding_format: base64}}

quirks:
  input_audio: true
  max_completion_tokens: true

examples:
  packed_vectors:
    operation: {name: embed, texts: [a, b]}
    body:
      data: [{index: 0, embedding: AACAPwAAIMA=}, {index: 1, embedding: [0.5, 4.0]}]
    expect:
      sends: {encoding_format: base64}
      gives: {vectors: [[1.0, -2.5], [0.5, 4.0]]}
  packed_vector_is_cut:
    operation: {name: embed, texts: [a]}
    body:
      data: [{index: 0, embedding: AACAPwAA}]
    expect: {error: CorruptFrameError}
  token_count:
    operation: {name: count_tokens, chat: {}}
    body: {object: response.input_tokens, input_tokens: 8}
    expect:
      sends: {input.0.content: Hello}
      gives: {input_tokens: 8}
  search_model:
    request:
      model: gpt-5-search-api
      tools: [web_search: {city: Lund}]
    expect:
      sends: {web_search_options.user_location.approximate.city: Lund, tools: null}
  open_object_is_not_strict:
    request:
      output_schema:
        strict: true
        schema: {type: object, required: [a], properties: {a: {type: object}}}
    expect:
      sends:
        response_format.json_schema.strict: false
