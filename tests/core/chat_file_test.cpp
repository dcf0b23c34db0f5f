#include "support/suite.h"

#include "base/files.h"
#include "conversation/chat_file.h"
#include "conversation/compose.h"
#include "conversation/turn_text.h"
#include "hub/hub.h"

#include <QJsonDocument>

#include <map>
#include <random>

using namespace lamella;

class ChatFileTest : public QObject {
    Q_OBJECT

    static QJsonDocument jsonOf(const std::string& text) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(text));
    }

    std::string with(const std::vector<std::pair<std::string, std::string>>& changes) const {
        std::string text = first_;
        for (const auto& [from, to] : changes) {
            text.replace(text.find(from), from.size(), to);
        }
        return text;
    }

    std::shared_ptr<const Model> model_;
    /// Every later release must read it as this one does.
    std::string first_;

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        first_ = readFile(test::sourceFolder() / "tests/data/chat-format-1.json");
    }

    void theFirstFormatOpensWhole() {
        ChatRecord record = parseChat(first_, "a.json");
        QVERIFY(record.settings.seed == 7U && record.settings.sampling.topK == 40);
        const Transcript chat = record.transcript(model_);
        QCOMPARE(chat.tokens, Tokens({1, 20, 2, 1, 21, 2, 1, 22, 2, 1, 23}));
        QVERIFY(chat.written[4] == 0.25F && chat.samplingAt(4)->seed == 9);
        QVERIFY(chat.notes[1].branch == 0 && chat.notes[1].branches == 2);
        record.original.reset();
        QCOMPARE(jsonOf(serialiseChat(record)), jsonOf(first_));

        const Transcript alone = record.transcript(nullptr);
        QCOMPARE(turnText(alone, alone.turns.front()).text, "Be brief.");
        QCOMPARE(turnText(alone, alone.turns.back()).text, "No");
        QCOMPARE(parseChat("\xEF\xBB\xBF" + with({{"\n", "\r\n"}}), "a.json").title, "Two answers");
    }

    void fieldsOfALaterReleaseSurviveASave() {
        const std::string later = with({{R"("mode")", R"("pinned": [1, {"a": 0.1234567890123}], "mode")"},
                                        {R"("system")", R"("voice": "calm", "system")"},
                                        {R"("content": "More")", R"("content": "More", "rating": 5)"}});
        QCOMPARE(jsonOf(serialiseChat(parseChat(later, "a.json"))), jsonOf(later));
    }

    void whatThisReleaseCannotHonourIsOnlyRead() {
        for (const std::string& newer :
             {with({{R"("version": 1)", R"("version": 2)"}}),
              with({{R"("requires": [])", R"("requires": ["edits", "tools"])"}})}) {
            const ChatRecord record = parseChat(newer, "a.json");
            QCOMPARE(record.messages.size(), 5U);
            QVERIFY(!record.belongsTo(*model_, record.model));
            LAMELLA_VERIFY_ERROR(serialiseChat(record), "Update Lamella");
        }
        LAMELLA_VERIFY_ERROR(parseChat(R"({"format": "lamella-chat", "version": 9})", "a.json"),
                             "newer Lamella");
    }

    void damageIsRefusedOrHarmless() {
        LAMELLA_VERIFY_ERROR(parseChat(first_.substr(0, 900), "a.json"), "a.json");
        LAMELLA_VERIFY_ERROR(parseChat(std::string(100'000, '['), "a.json"), "nested too deeply");
        LAMELLA_VERIFY_ERROR(parseChat(with({{R"("parent": 1)", R"("parent": 3)"}}), "a.json"), "damaged");
        const ChatRecord foreign = parseChat(with({{"[1, 22", "[1, 4000000"}}), "a.json");
        QVERIFY(!foreign.belongsTo(*model_, foreign.model));

        int refused = 0;
        for (std::size_t at = first_.find("current"); at < first_.size(); ++at) {
            for (const char digit : std::isdigit(first_[at]) != 0 ? std::string("0247-") : std::string()) {
                std::string damaged = first_;
                damaged[at] = digit;
                ChatRecord record;
                if (!test::errorFrom([&] { record = parseChat(damaged, "a.json"); }).isEmpty()) {
                    ++refused;
                    continue;
                }
                for (MessageId id = 0; id < record.messages.size(); ++id) {
                    record.current = record.newestAfter(id);
                    const Transcript chat = record.transcript(model_);
                    std::size_t end = 0;
                    for (const Turn& turn : chat.turns) {
                        QVERIFY(turn.begin == end && turn.message < chat.messages.size());
                        end = turn.end;
                    }
                    QVERIFY(end == chat.tokens.size() && end == chat.written.size());
                }
            }
        }
        QVERIFY(refused > 100);
    }

    void everyBranchOfARandomTreeComesBack() {
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            ChatRecord record{.isCompletion = seed % 4 == 0};
            std::map<MessageId, Transcript> made;
            for (int step = 0; step < 12; ++step) {
                if (step > 0) {
                    record.current = record.newestAfter(random() % record.messages.size());
                }
                const Transcript shown = record.transcript(model_);
                std::vector<Message> messages = shown.messages;
                messages.resize(random() % (messages.size() + 1));
                std::size_t shared = messages.size();
                messages.push_back({"user", "Sort: 中 " + std::to_string(step)});
                Transcript next = awaitingReply(shown, messages, random() % 3 == 0 ? "Be brief" : "");
                if (step > 0 && random() % 3 == 0) {
                    next = branchedAt(shown, 1 + random() % (shown.tokens.size() - 1), 40);
                    shared = next.messages.size() - 1;
                }
                record.addBranch(next, shared);
                for (std::size_t count = random() % 6; count > 0; --count) {
                    next.append(random() % model_->tokenizer.size(),
                                static_cast<float>(random() % 1000) / 999);
                }
                next.spellLastMessage(true);
                record.updateLast(next);
                made[*record.current] = next;
            }
            ChatRecord read = parseChat(serialiseChat(record), "a.json");
            for (const auto& [id, expected] : made) {
                read.current = id;
                const Transcript chat = read.transcript(model_);
                QVERIFY(chat.tokens == expected.tokens && chat.written == expected.written);
                QVERIFY(chat.turns == expected.turns && chat.messages == expected.messages);
            }
        }
    }
};

LAMELLA_SUITE(ChatFileTest);
#include "chat_file_test.moc"
