#include "support/suite.h"

#include "chat/shaped_line.h"
#include "chat/transcript_view.h"
#include "conversation/compose.h"
#include "engine/job_queue.h"
#include "hub/hub.h"
#include "shell/selection.h"
#include "widgets/token_text.h"

#include <QApplication>
#include <QClipboard>
#include <QPainter>
#include <QScrollBar>

#include <future>
#include <random>
#include <thread>

using namespace lamella;

class TranscriptTest : public QObject {
    Q_OBJECT

    Transcript chatOf(const QString& message) const {
        return awaitingReply({.model = model_}, {{"user", message.toStdString()}}, {});
    }

    SharedTranscript replyOf(const std::string& reply) const {
        return std::make_shared<Transcript>(
            asWritten({.model = model_}, {{"user", "Hi"}, {"assistant", reply}}, {}));
    }

    static std::uint32_t tokenSpelled(const Transcript& chat, std::string_view piece) {
        return std::ranges::find(chat.tokens, *chat.model->tokenizer.find(piece)) - chat.tokens.begin();
    }

    static void clickControl(TranscriptView& view, TurnAction action) {
        const std::vector<TurnControl> controls = view.controls(1);
        const auto control = std::ranges::find(controls, action, &TurnControl::action);
        QVERIFY(control != controls.end());
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, control->rect.center().toPoint());
    }

    static QString allText(TranscriptView& view) {
        QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);
        return view.selectedText();
    }

    static QString mixedText(unsigned seed, int parts) {
        const QStringList pool{" the", " library", ".",   "\n",    "\n\n", "\t",          "中文",
                               "🙂", " é",       "<b>", " שלום", "  ",   QChar(0x202E), QString(70, 'W')};
        std::mt19937 random(seed);
        QString text;
        for (int part = 0; part < parts; ++part) {
            text += pool[static_cast<qsizetype>(random() % pool.size())];
        }
        return text;
    }

    static void grow(Transcript& chat, const Tokens& tokens) {
        for (const TokenId id : tokens) {
            chat.append(id, 1.F);
        }
        chat.spellLastMessage(false);
    }

    static TranscriptLayout textLayoutOf(const Transcript& chat, bool showsThinking) {
        TranscriptLayout layout;
        layout.setWidth(300);
        layout.setTranscript(std::make_shared<Transcript>(chat));
        if (showsThinking) {
            layout.toggleThinking(layout.turns().size() - 1);
        }
        return layout;
    }

    static std::vector<Cell> replyCells(const TranscriptLayout& layout) {
        std::vector<Cell> cells;
        for (const Paragraph& paragraph : layout.turns().back().paragraphs) {
            cells.insert(cells.end(), paragraph.cells.begin(), paragraph.cells.end());
        }
        return cells;
    }

    std::shared_ptr<const Model> model_;

private slots:
    void initTestCase() { model_ = Model::open(locateModel("sample")); }

    void everyTokenHasItsOwnPlaceToClick() {
        Selection selection;
        TranscriptView view(selection);
        view.show();
        for (unsigned seed = 0; seed < 12; ++seed) {
            const auto chat = std::make_shared<Transcript>(chatOf(mixedText(seed, 25)));
            const bool showsMarkup = seed % 2 == 0;
            view.setView(showsMarkup ? ChatView::Tokens : ChatView::Text);
            view.setTranscript(chat);
            view.resize(266 + static_cast<int>(seed) * 17, 400);
            const std::size_t end = showsMarkup ? chat->tokens.size() : chat->turns.front().end;
            for (std::size_t token = showsMarkup ? 0 : chat->turns.front().contentBegin; token < end;
                 ++token) {
                const QRectF box = view.tokenRect(token);
                const QString where = QString("seed %1, token %2 at %3 to %4: %5")
                                          .arg(seed)
                                          .arg(token)
                                          .arg(box.left())
                                          .arg(box.right())
                                          .arg(quotedToken(model_->tokenizer, chat->tokens[token]));
                QVERIFY2(box.left() >= 0 && box.right() <= view.viewport()->width(), qPrintable(where));
                QVERIFY2(view.tokenAt(box.center()) == token, qPrintable(where));
            }
        }
    }

    void everyWordOfALineHasItsOwnInk() {
        TranscriptLayout layout;
        layout.setWidth(600);
        layout.setView(ChatView::Text);
        layout.setTranscript(std::make_shared<Transcript>(chatOf("The red key opens the garden")));
        const Paragraph& turn = layout.turnOf(1).paragraphs.front();
        const ShapedLine line(turn, 0, ChatView::Text);
        QImage image(600, 100, QImage::Format_RGB32);
        image.fill(Qt::black);
        QPainter painter(&image);
        line.draw(painter,
                  [&](const Cell& cell) { return &cell == turn.cells.data() ? Qt::red : Qt::green; });
        const int firstWordEnd = qCeil(turn.lineRect(0).left() + turn.cells.front().width) + 1;
        int red = 0;
        int green = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = firstWordEnd; x < image.width(); ++x) {
                red += qRed(image.pixel(x, y));
                green += qGreen(image.pixel(x, y));
            }
        }
        QCOMPARE(red, 0);
        QVERIFY(green > 0);
    }

    void theTextViewJoinsCharactersThatTokensSplit() {
        const QString text = "中文 🙂 é 👩‍🔬";
        const Transcript chat = chatOf(text);
        QString joined;
        for (const Cell& cell :
             CellCutter().cutText(turnText(chat, chat.turns.front()), {.runs = {{text.toStdString()}}}, 0)) {
            joined += cell.text;
        }
        QCOMPARE(joined.trimmed(), text);
    }

    void markdownIsDrawnAndItsWordsAreStillTokens() {
        Selection selection;
        TranscriptView view(selection);
        const SharedTranscript chat = replyOf("# Keys\n\n1. **The red** one\n2. `a`\n\n```c\n\tthe "
                                              "blue\n```\n\n|a|b|\n|---|---|\n|c|the green|");
        view.setTranscript(chat);
        view.resize(334, 700);
        view.show();
        QCOMPARE(allText(view), "Hi\n\nKeys\n1. The red one\n2. a\n\n\tthe blue\na\tb\nc\tthe green");
        for (const char* word : {" red", " blue", " green"}) {
            QVERIFY(view.tokenAt(view.tokenRect(tokenSpelled(*chat, word)).center()) ==
                    tokenSpelled(*chat, word));
        }
        for (std::uint32_t token = 0; token < chat->tokens.size(); ++token) {
            QVERIFY(QRectF(view.viewport()->rect()).contains(view.tokenRect(token)));
        }
        clickControl(view, TurnAction::CopyCode);
        QCOMPARE(QApplication::clipboard()->text(), "\tthe blue\n");
    }

    void htmlAndImagesAreShownAsTheirText() {
        const QTemporaryDir folder;
        QImage picture(40, 40, QImage::Format_RGB32);
        picture.fill(Qt::magenta);
        QVERIFY(picture.save(folder.filePath("a.png")));
        const QString reply = QString("<img src=\"%1\"> <b>a</b>\n![b](%1)").arg(folder.filePath("a.png"));
        Selection selection;
        TranscriptView view(selection);
        view.setTranscript(replyOf(reply.toStdString()));
        view.resize(334, 700);
        const QImage shown = view.grab().toImage();
        const auto* pixels = reinterpret_cast<const QRgb*>(shown.constBits());
        QCOMPARE(std::count(pixels, pixels + shown.sizeInBytes() / 4, picture.pixel(0, 0)), 0);
        QCOMPARE(allText(view), "Hi\n\n" + reply);
    }

    void thinkingIsFoldedUntilItIsClicked() {
        Selection selection;
        TranscriptView view(selection);
        const SharedTranscript chat = replyOf("<think>\nthe red\n</think>\n\nthe blue");
        view.setTranscript(chat);
        view.resize(334, 700);
        view.show();
        QCOMPARE(allText(view), "Hi\n\nthe blue");
        QVERIFY(view.tokenRect(tokenSpelled(*chat, " red")).width() > 200);
        clickControl(view, TurnAction::Fold);
        QCOMPARE(allText(view), "Hi\n\nthe red\n\nthe blue");
        QVERIFY(view.tokenRect(tokenSpelled(*chat, " red")).width() < 50);
    }

    void aDragSelectsTextAndPicksNoToken() {
        Selection selection;
        TranscriptView view(selection);
        const SharedTranscript chat = replyOf("The red key\n\nopens the garden.");
        view.setTranscript(chat);
        view.resize(334, 700);
        view.show();
        bool picked = false;
        connect(&view, &TranscriptView::tokenClicked, this, [&picked] { picked = true; });
        const QPoint from =
            view.tokenRect(tokenSpelled(*chat, " red")).adjusted(2, 5, 0, 0).topLeft().toPoint();
        const QPoint to = view.tokenRect(tokenSpelled(*chat, " garden")).center().toPoint();
        QTest::mousePress(view.viewport(), Qt::LeftButton, {}, from);
        QTest::mouseMove(view.viewport(), to);
        QTest::mouseRelease(view.viewport(), Qt::LeftButton, {}, to);
        QTest::keyClick(&view, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "red key\n\nopens the gar");
        QVERIFY(!picked);
    }

    void aStreamedReplyIsLaidOutAsAWholeOneAndSaysWhatChanged() {
        const std::vector<std::string> parts{
            " the",    " library",    "\n",    "\n\n", "**", "`",        "```\n",  "- ",        "# ",
            "|a|b|\n", "|---|---|\n", "---\n", "中",   "> ", "</think>", "[a](b)", "<|im_end|>"};
        const auto picture = [](const TranscriptLayout& layout) {
            QImage image(300, 900, QImage::Format_RGB32);
            image.fill(Qt::black);
            QPainter painter(&image);
            paintTurns(painter, layout, {}, image.rect());
            return image;
        };
        for (unsigned seed = 0; seed < 9; ++seed) {
            std::mt19937 random(seed);
            const auto layoutOf = [seed](const Transcript& chat) {
                TranscriptLayout layout;
                layout.setView(seed % 9 == 0 ? ChatView::Ids : ChatView::Text);
                layout.setWidth(300);
                layout.setTranscript(std::make_shared<Transcript>(chat));
                return layout;
            };
            Transcript chat = chatOf("Hi");
            TranscriptLayout streamed = layoutOf(chat);
            QImage before = picture(streamed);
            for (int step = 0; step < 24; ++step) {
                grow(chat, model_->tokenizer.encode(step == 0 && seed == 1 ? "<think>"
                                                                           : parts[random() % parts.size()]));
                const int same = qFloor(streamed.setTranscript(std::make_shared<Transcript>(chat))) - 8;
                const QImage after = picture(streamed);
                QVERIFY2(after == picture(layoutOf(chat)), chat.messages.back().content.c_str());
                const int top = qCeil(streamed.turns().back().headingRect().bottom()) + 2;
                QVERIFY2(same <= top ||
                             after.copy(0, top, 300, same - top) == before.copy(0, top, 300, same - top),
                         chat.messages.back().content.c_str());
                before = after;
            }
        }
    }

    void aGrowingReplyKeepsTheCellsThatCuttingItWholeWouldGive() {
        const std::vector<std::string> parts{
            " the red key", " opens", "\n", "\n\n",     "**",     "*",       "`",
            "```\n",        "\t",     "- ", "=",        "\r",     "|a|b|\n", "|---|---|\n",
            "中🙂",      "> ",     "\\", "</think>", "[a](b)", "](",      "!["};
        for (unsigned seed = 0; seed < 60; ++seed) {
            std::mt19937 random(seed);
            const bool thinks = seed % 3 == 0;
            Transcript chat = chatOf("Hi");
            grow(chat, model_->tokenizer.encode(thinks ? "<think>the" : "the"));
            TranscriptLayout streamed = textLayoutOf(chat, thinks);
            for (int step = 0; step < 30; ++step) {
                for (const TokenId id : model_->tokenizer.encode(parts[random() % parts.size()])) {
                    grow(chat, {id});
                    streamed.setTranscript(std::make_shared<Transcript>(chat));
                }
                QVERIFY2(replyCells(streamed) == replyCells(textLayoutOf(chat, thinks)),
                         chat.messages.back().content.c_str());
            }
        }
    }

    void aWordAtTheEndOfALongReplyCutsAFewCellsAgain() {
        for (const auto& [opening, separator] : {std::pair("", " "), {"```\n", "\n"}, {"<think>", "\n\n"}}) {
            Transcript chat = chatOf("Hi");
            const QString words = QString("the red key opens%1").arg(separator).repeated(200);
            grow(chat, model_->tokenizer.encode((opening + words + "the blue key").toStdString()));
            TranscriptLayout layout = textLayoutOf(chat, true);
            // A cell that is kept shares its text with this copy.
            const std::vector<Cell> before = replyCells(layout);
            grow(chat, model_->tokenizer.encode(" opens"));
            layout.setTranscript(std::make_shared<Transcript>(chat));
            const std::vector<Cell> after = replyCells(layout);
            QVERIFY(before.size() >= 800 && after.size() > before.size());
            std::size_t cutAgain = 0;
            for (std::size_t index = 0; index < before.size(); ++index) {
                cutAgain += before[index].text.constData() != after[index].text.constData() ? 1 : 0;
            }
            QVERIFY2(cutAgain <= 4, qPrintable(QString::number(cutAgain)));
        }
    }

    void aFullLineIsNotFollowedByAnEmptyOne() {
        TranscriptLayout layout;
        layout.setTranscript(replyOf("```\nthe red key opens the garden\nthe end\n```"));
        for (int width = 150; width < 300; ++width) {
            layout.setWidth(width);
            const Paragraph& code = layout.turns().back().paragraphs.front();
            for (std::size_t line = 0; line < code.lineStarts.size(); ++line) {
                QVERIFY2(code.line(line).front().source != "\n", qPrintable(QString::number(width)));
            }
        }
    }

    void aLongChatScrollsToTheSelection() {
        Selection selection;
        TranscriptView view(selection);
        const auto chat = std::make_shared<Transcript>(chatOf(QString("the red key opens ").repeated(7500)));
        QVERIFY(chat->tokens.size() >= 30'000);
        view.setTranscript(chat);
        view.resize(334, 600);
        view.show();
        QCOMPARE(view.verticalScrollBar()->value(), view.verticalScrollBar()->maximum());
        selection.setLimits(chat->tokens.size(), 1, 1);
        selection.setToken(15'000);
        QVERIFY(QRectF(view.viewport()->rect()).contains(view.tokenRect(15'000)));
    }

    void theLeastCertainWordIsNotPunctuation() {
        Transcript chat = chatOf("hi");
        const std::size_t begin = chat.tokens.size();
        for (const auto& [piece, probability] : {std::pair(" key", 0.9F), {" red", 0.4F}, {".", 0.1F}}) {
            chat.append(model_->tokenizer.encode(piece).at(0), probability);
        }
        chat.spellLastMessage(true);
        QVERIFY(chat.leastCertainPosition() == begin);
    }

    void hiddenCharactersBecomeVisible() {
        QCOMPARE(visibleText(QString("a\n\t\x1b") + QChar(0x202E)), "a↵⇥<U+001B><U+202E>");
        QCOMPARE(terminalText("a\n\x1b[2J"), "a\n<U+001B>[2J");
    }

    void stepsRunOnIntoTheNextLayerAndStopAtTheEnd() {
        Selection selection;
        selection.setLimits(1, 2, 1);
        selection.setStep(Step::FeedForwardSum);
        QVERIFY(selection.moveStep(1));
        QVERIFY(selection.layer() == 1 && selection.step() == Step::Input);
        QVERIFY(selection.moveStep(100));
        QVERIFY(!selection.moveStep(1));
    }

    void theLatestUrgentJobWinsAndTheRestKeepTheirOrder() {
        JobQueue jobs;
        std::string done;
        jobs.push([&] { done += 'a'; });
        jobs.replace("topic", JobPace::Urgent, [&] { done += '1'; });
        jobs.replace("topic", JobPace::Urgent, [&] { done += '2'; });
        jobs.push([&] { done += 'b'; });
        std::promise<void> finished;
        jobs.push([&] { finished.set_value(); });
        const std::jthread thread([&](const std::stop_token& stop) { jobs.runUntil(stop); });
        finished.get_future().wait();
        QCOMPARE(done, "2ab");
    }
};

LAMELLA_SUITE(TranscriptTest);
#include "transcript_test.moc"
