#include "conversation/compose.h"
#include "fuzz/targets/promises.h"
#include "text/unicode.h"

namespace lamella::fuzz {
namespace {

/// The parts are a template, the text of its BOS token, and then the messages, from a question on.
void readTemplate(const Parts& parts, const std::filesystem::path&) {
    const auto model = std::make_shared<Model>(
        Model{.tokenizer = sampleModel()->tokenizer, .endTokens = sampleModel()->endTokens});
    model->chatTemplate = ChatTemplate::fromSource(parts(0), parts(1), "<|im_end|>", "chat_template.jinja");
    std::vector<Message> messages;
    for (std::size_t index = 2; index < std::clamp<std::size_t>(parts.size(), 3, 8); ++index) {
        messages.push_back({index % 2 == 0 ? "user" : "assistant", std::string(parts(index))});
    }
    model->chatTemplate->awaitsReply(parts(2));
    const ChatPrompt prompt = model->chatPrompt(messages);
    require(!findInvalidUtf8(prompt.text), "a prompt is UTF-8");
    // The rest renders it twenty times more, which a long prompt would make slow.
    if (prompt.text.size() < 1000) {
        checkTranscript(awaitingReply({.model = model}, messages, ""));
    }
}

} // namespace

Target jinjaTarget() {
    std::vector<Parts> seeds;
    for (const char* source : {
             "{{ bos_token }}{% for m in messages %}{% if loop.first and m.role != 'system' "
             "%}<|im_start|>system\n"
             "Be kind.<|im_end|>\n{% endif %}{{ '<|im_start|>' + m['role'] + '\\n' + m.content | trim }}"
             "{{ eos_token }}\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}",
             "{%- for m in messages if m.role != 'system' -%} {# note #}{% if m.role == 'assistant' %}"
             "{% generation %}{{ m.content.split('</think>')[-1].lstrip('\\n') }}{% endgeneration %}{% elif "
             "tools %}"
             "{{ raise_exception('no') }}{% else %}[I]{{ messages[0].content ~ '\\x0a' if loop.last and "
             "messages[0].role == 'system' }}{{ m.content }}[/I]{% endif %}{% else %}-{% endfor %}",
             "{% macro f(m, s='!') %}{{ m.role | title }}: {{ m.content[::-1][::-1] + s }}{% endmacro %}"
             "{% set ns = namespace(n=0) %}{% for m in messages %}{% set ns.n = ns.n + 1 %}{{ f(m, "
             "s='\\u00e9') }}"
             "{% endfor %}{% set a, b = 7 // -2, 2 ** 3 % 5 / 1.5e1 %}{% set c %}{{ a < b <= 3 }}{% endset "
             "%}{{ c }}",
             "{{ messages | tojson(indent=1, sort_keys=true, ensure_ascii=true) }}{{ [none, (1,), {'a': "
             "1.0}] }}"
             "{{ strftime_now('%Y') | int is number }}{{ '-' * 3 }}{{ x | default('d') | indent(2, true) }}",
             "{{ messages | selectattr('role', 'ne', 'tool') | map(attribute='content') | join('\\n') | "
             "replace('a', 'b', 2) | upper }}{% for i in range(9, 0, -2) %}{% if i is divisibleby 7 %}{% "
             "continue %}"
             "{% elif i not in [9, 5] %}{% break %}{% endif %}{{ loop.previtem }}{% endfor %}"
             "{% for k, v in dict(a=1).items() | sort %}{{ k.startswith(('a',)) or 'éa'.find(k) | abs }}{% "
             "endfor %}",
         }) {
        seeds.push_back({source, "<|begin|>", " Sort: é 漢 ", "<think>\na</think>\n\nb", "<|im_end|>"});
    }
    return {
        "jinja", readTemplate, seeds,
        "{{ }} {% %} {%- -%} {%+ {# #} ( ) [ ] { } , : . | ~ + - * ** // % == != < >= ' \\ 0 -1 2.5 1e308 "
        "9223372036854775807 if else elif endif for endfor in not and or is set endset true none m.content "
        "messages m messages[1:] messages[::-1] bos_token loop.nextitem ns length list first last reverse "
        "items "
        "dictsort min max float string safe lower capitalize title select reject rejectattr map sort join "
        "indent trim tojson d .rstrip() .split() .rfind('a') .endswith('a') .get('role') .keys() .values() "
        ".join(messages) defined mapping iterable sameas even separators attribute [0] [-1] [1:] \\101 \\N"};
}

} // namespace lamella::fuzz
