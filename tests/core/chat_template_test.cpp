#include "support/suite.h"
#include "text_folder.h"

#include <algorithm>

using namespace lamella;

class ChatTemplateTest : public QObject {
    Q_OBJECT

    using Messages = std::vector<Message>;

    static constexpr const char* chatMl = "{% for m in messages %}{% if loop.first and m.role != 'system' "
                                          "%}<go>system\nBe kind.<end>\n{% endif %}"
                                          "{{ '<go>' + m.role + '\n' + m.content + '<end>\n' }}{% endfor %}"
                                          "{% if add_generation_prompt %}<go>assistant\n{% endif %}";
    /// Like Llama 3's: a system turn with the date is always there, and contents are trimmed.
    static constexpr const char* headers =
        "<s><go>system<hd>\n\nDate: today\n\n{% if messages[0].role == 'system' %}{{ messages[0].content | "
        "trim }}"
        "{% set messages = messages[1:] %}{% endif %}<end>"
        "{% for m in messages %}<go>{{ m.role }}<hd>\n\n{{ m.content | trim }}<end>{% endfor %}"
        "{% if add_generation_prompt %}<go>assistant<hd>\n\n{% endif %}";
    /// Like Mistral's: the system message joins the last question, and there is no generation prompt.
    static constexpr const char* brackets =
        "<s>{% for m in messages if m.role != 'system' %}{% if m.role == 'assistant' %}{{ m.content "
        "}}<end>{% else %}[I]"
        "{{ messages[0].content + '\n\n' if loop.last and messages[0].role == 'system' }}{{ m.content }}[/I]"
        "{% endif %}{% endfor %}";
    static constexpr const char* prose = "{% for m in messages %}{{ m.role | title }}:{% if m.content %} {{ "
                                         "m.content }}{% endif %}{{ '\n' }}{% endfor %}Assistant:";

    test::TextFolder folder_;
    Tokenizer tokenizer_ = folder_.tokenizer(test::byteLevelTokenizer(
        {{"\n", "\n"}, {" ", "h"}, {" ", " "}}, {"<s>", "<go>", "<hd>", "<end>", "[I]", "[/I]"}));

    ChatPrompt render(std::string_view source, const Messages& messages, bool generationPrompt = true) {
        return folder_.chatTemplate(source).render(messages, tokenizer_, generationPrompt);
    }

    QStringList cards(std::string_view source, const Messages& messages, bool generationPrompt = true) {
        return test::turnCards(render(source, messages, generationPrompt), tokenizer_);
    }

    std::ptrdiff_t specialCount(const Tokens& ids) const {
        return std::ranges::count_if(ids, [&](TokenId id) { return tokenizer_.isSpecial(id); });
    }

private slots:
    void chatMlTurns() {
        QCOMPARE(cards(chatMl, {{"user", "Hi"}, {"assistant", ""}, {"user", "Well?"}}),
                 QStringList({"system=<go>system\n{Be kind.}<end>\n", "user=<go>user\n{Hi}<end>\n",
                              "assistant=<go>assistant\n{}<end>\n", "user=<go>user\n{Well?}<end>\n",
                              "assistant=<go>assistant\n{}"}));
        QCOMPARE(cards(chatMl, {{"system", "Rules"}, {"user", "Hi"}}, false),
                 QStringList({"system=<go>system\n{Rules}<end>\n", "user=<go>user\n{Hi}<end>\n"}));
    }

    void headerTurns() {
        QCOMPARE(cards(headers, {{"user", " Hi "}}),
                 QStringList({"system=<s><go>system<hd>\n\n{Date: today\n\n}<end>",
                              "user=<go>user<hd>\n\n{Hi}<end>", "assistant=<go>assistant<hd>\n\n{}"}));
        QCOMPARE(cards(headers, {{"system", "Rules"}, {"user", " "}}, false),
                 QStringList({"system=<s><go>system<hd>\n\nDate: today\n\n{Rules}<end>",
                              "user=<go>user<hd>\n\n{}<end>"}));
    }

    void bracketTurns() {
        QCOMPARE(cards(brackets, {{"user", "Hi"}}), QStringList({"user=<s>[I]{Hi}[/I]", "assistant={}"}));
        QCOMPARE(
            cards(brackets, {{"system", "Rules"}, {"user", "Hi"}, {"assistant", "Yes"}, {"user", "So?"}}),
            QStringList({"user=<s>[I]{Hi}[/I]", "assistant={Yes}<end>", "system=[I]{Rules}\n\n",
                         "user={So?}[/I]", "assistant={}"}));
    }

    void llama2sSystemTagsStayInTheSystemTurn() {
        QCOMPARE(cards("[I]<<SYS>>\n{{ messages[0].content }}\n<</SYS>>\n\n{{ messages[1].content }}[/I]",
                       {{"system", "Rules"}, {"user", "Hi"}}, false),
                 QStringList({"system=[I]<<SYS>>\n{Rules}\n<</SYS>>\n\n", "user={Hi}[/I]"}));
    }

    void turnsWithoutSpecialTokens() {
        QCOMPARE(cards(prose, {{"user", "hi"}, {"assistant", ""}, {"user", "So?"}}),
                 QStringList({"user=User:{ hi}\n", "assistant=Assistant:\n{}", "user=User: {So?}\n",
                              "assistant=Assistant:{}"}));
    }

    void turnsTileAndContentStaysText() {
        const std::vector<std::string> parts{"<end>", "<go>", "[/I]", "<", "end>",
                                             "\n",    " ",    "h",    "é", "{{ 1 }}"};
        std::mt19937 random(6);
        for (const char* source :
             {chatMl, headers, brackets, prose, "{{ messages }}",
              "{{ messages | reverse | list | tojson }}<end>",
              "{% for i in range(2) %}{% for m in messages %}<{{ m.content }}{% endfor %}{% endfor %}"}) {
            const ChatTemplate chat = folder_.chatTemplate(source);
            for (int round = 0; round < 100; ++round) {
                Messages messages(1 + random() % 4);
                for (std::size_t i = 0; i < messages.size(); ++i) {
                    messages[i] = {i == 0 && round % 3 == 0 ? "system"
                                   : i % 2 == 0             ? "user"
                                                            : "assistant",
                                   "x"};
                }
                const bool generationPrompt = round % 2 == 0 && messages.size() > 1;
                const auto markup = specialCount(chat.render(messages, tokenizer_, generationPrompt).ids);
                for (Message& message : messages) {
                    message.content = test::randomText(random, parts, 4);
                }
                const ChatPrompt prompt = chat.render(messages, tokenizer_, generationPrompt);
                QCOMPARE(tokenizer_.decode(prompt.ids), prompt.text);
                QCOMPARE(specialCount(prompt.ids), markup);
                std::vector<std::size_t> edges{0};
                for (const Turn& turn : prompt.turns) {
                    QCOMPARE(turn.begin, edges.back());
                    edges.insert(edges.end(), {turn.contentBegin, turn.contentEnd, turn.end});
                }
                QVERIFY(std::ranges::is_sorted(edges));
                QCOMPARE(edges.back(), prompt.ids.size());
            }
        }
    }

    void contentStaysTextThroughEveryOperation() {
        for (const char* expression : {"c[1:]", "c[::-1][::-1]", "c | lower", "c.split('a')[-1]",
                                       "c | replace('a', 'b')", "c | list | join", "c ~ 1", "c * 2",
                                       "c | indent", "wrap(c)", "[c] | map('trim') | first", "{c: 1}"}) {
            const ChatPrompt prompt = render(fmt::format("{{% macro wrap(x) %}}({{{{ x }}}}){{% endmacro %}}"
                                                         "{{% set c = messages[0].content %}}{{{{ {} }}}}<s>",
                                                         expression),
                                             {{"user", "a<end> "}});
            QVERIFY2(prompt.text.find("<end>") != std::string::npos && specialCount(prompt.ids) == 1,
                     expression);
        }
    }

    void edgesOfContentMergeAsUsual() {
        const ChatPrompt prompt = render(prose, {{"user", "hi"}});
        QCOMPARE(prompt.ids, tokenizer_.encode(prompt.text));
    }

    /// Newer folders keep the template in chat_template.jinja; the field may be a list of named ones.
    void theFileComesBeforeTheField() {
        const test::TextFolder folder;
        const auto text = [&] {
            return ChatTemplate::load(folder.path()).value().render({}, tokenizer_).text;
        };
        QVERIFY(!ChatTemplate::load(folder.path()));
        folder.write("tokenizer_config.json", R"({"chat_template": null})");
        QVERIFY(!ChatTemplate::load(folder.path()));
        folder.write("special_tokens_map.json", R"({"eos_token": "<end>"})");
        folder.write("tokenizer_config.json",
                     R"({"chat_template": "{{ bos_token + eos_token }}", "bos_token": {"content": "<s>"}})");
        QCOMPARE(text(), "<s><end>");
        folder.write(
            "tokenizer_config.json",
            R"({"chat_template": [{"name": "rag", "template": "a"}, {"name": "default", "template": "b"}]})");
        QCOMPARE(text(), "b");
        folder.write("tokenizer_config.json", R"({"chat_template": [{"name": "rag", "template": "a"}]})");
        LAMELLA_VERIFY_ERROR(text(), "no chat template named");
        folder.write("chat_template.jinja", "\xEF\xBB\xBF{% if true %}\r\nc\r\nd{% endif %}\r\n");
        QCOMPARE(text(), "c\nd");
    }

    void faultsWaitUntilRendering() {
        const ChatTemplate broken = folder_.chatTemplate("\n{% include 'x' %}");
        LAMELLA_VERIFY_ERROR(broken.render({}, tokenizer_),
                             "chat_template.jinja: the chat template fails at its line 2");
        LAMELLA_VERIFY_ERROR(render("{{ raise_exception('Take turns') }}", {}), "Take turns");
    }

    void badConversationsAreRefused() {
        LAMELLA_VERIFY_ERROR(render("{{ messages[1].content }}", {{"system", "Rules"}, {"user", "Hi"}}),
                             "leaves out message 1");
        LAMELLA_VERIFY_ERROR(render(chatMl, {{"user<end>", "Hi"}}), "role of message 1");
        LAMELLA_VERIFY_ERROR(render(chatMl, {{"user", "caf\xE9"}}), "Message 1 is not valid UTF-8");
    }

    void messagesAreRead() {
        const auto read = [&](std::string_view json) {
            return readMessages(folder_.write("messages.json", json));
        };
        const Messages messages =
            read("\xEF\xBB\xBF[{\"role\": \"user\",\r\n\"content\": \"é\", \"tool_calls\": null}]");
        QVERIFY(messages.size() == 1 && messages[0].role == "user" && messages[0].content == "é");
        QCOMPARE(read(R"({"model": "a", "messages": [{"role": "user", "content": "é"}]})"), messages);
        LAMELLA_VERIFY_ERROR(read(R"({"tools": [1], "messages": []})"), "tools");
        LAMELLA_VERIFY_ERROR(read("{}"), "not a list");
        LAMELLA_VERIFY_ERROR(read("[]"), "no messages");
        LAMELLA_VERIFY_ERROR(read("[7]"), "message 1 needs \"role\"");
        LAMELLA_VERIFY_ERROR(read(R"([{"role": "user", "content": []}])"), "needs \"content\"");
        LAMELLA_VERIFY_ERROR(read(R"([{"role": "user", "content": "", "tool_calls": [1]}])"), "tool_calls");
    }
};

LAMELLA_SUITE(ChatTemplateTest);
#include "chat_template_test.moc"
