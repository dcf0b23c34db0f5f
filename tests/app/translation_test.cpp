#include "block_rig.h"
#include "support/suite.h"
#include "window_rig.h"

#include "backend/device.h"
#include "base/wording.h"
#include "conversation/export.h"
#include "first_run/guidance.h"
#include "guide/guide_stage.h"
#include "hub/hub.h"
#include "lab/lab_page.h"
#include "lab/preference_tool.h"
#include "session/generation.h"
#include "tools/job_strip.h"
#include "wording/language.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QProcess>
#include <QRegularExpression>
#include <QTextDocumentFragment>
#include <QThreadPool>
#include <QXmlStreamReader>

#include <algorithm>
#include <map>

using namespace lamella;

class TranslationTest : public QObject {
    Q_OBJECT

    /// From a context and a source text to the translation, which is empty unless it is finished.
    using Catalogue = std::map<std::pair<QString, QString>, QString>;

    static QString fileOf(const QString& code) {
        return QString::fromStdString(test::sourceFolder() / "resources/translations") + '/' + code + ".ts";
    }

    static Catalogue catalogueIn(const QString& path) {
        Catalogue catalogue;
        QFile file(path);
        QXmlStreamReader xml(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
        std::pair<QString, QString> key;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement) {
                continue;
            }
            if (xml.name() == u"name") {
                key.first = xml.readElementText();
            } else if (xml.name() == u"source") {
                key.second = xml.readElementText();
            } else if (xml.name() == u"translation") {
                const bool isFinished = !xml.attributes().hasAttribute("type");
                catalogue[key] = isFinished ? xml.readElementText() : QString();
            }
        }
        return catalogue;
    }

    static bool hasChinese(const QString& text) { return text.contains(QRegularExpression(R"(\p{Han})")); }

    /// What a translation must keep: placeholders, tags, file patterns and the mnemonic.
    static QStringList fixedPartsOf(const QString& text) {
        static const QRegularExpression part(R"(%L?[1-9n]|\{(\d*)([^{}]*)\}|</?\w+[^>]*>|\*\.\w+|&\w|;;)");
        QStringList parts;
        int unnumbered = 0;
        for (const QRegularExpressionMatch& match : part.globalMatch(text)) {
            const bool isUnnumbered = match.captured().startsWith('{') && match.captured(1).isEmpty();
            const QString found = match.captured();
            parts << (isUnnumbered            ? QString("{%1%2}").arg(unnumbered++).arg(match.captured(2))
                      : found.startsWith('&') ? found.toUpper()
                                              : found);
        }
        // fmt refuses a text that numbers only some of its fields.
        if (unnumbered > 0 && text.contains(QRegularExpression(R"(\{\d)"))) {
            parts << "mixed numbering";
        }
        parts.sort();
        return parts;
    }

    static QSet<QString> englishWordsIn(const QString& text) {
        static const QRegularExpression word(R"((?<![\w/.-])[A-Z]?[a-z]{3,}(?![\w/…]))");
        QSet<QString> words;
        for (const QRegularExpressionMatch& match : word.globalMatch(text)) {
            words << match.captured().toLower();
        }
        return words;
    }

    /// The words of the English window, less the terms that the translation keeps, what the model reads and
    /// writes, names, and formulas' symbols.
    void listEnglishWords(const test::WindowRig& rig) {
        QString text =
            "sample model base apache community meta qwen mistral scout maverick llama attention gate "
            "score head mean exp cos sin max ref ocean ships waves sailors thing items parts people "
            "about thinking and towards away enter";
        for (const DeviceInfo& device : listDevices()) {
            text += ' ' + QString::fromStdString(device.name);
        }
        QString sources;
        for (const auto& entry : catalogueIn(fileOf("zh_CN"))) {
            sources += ' ' + entry.first.second;
            text += ' ' + entry.second;
        }
        const Model& model = *rig.transcript().model;
        for (TokenId id = 0; id < model.spec.vocab; ++id) {
            text += ' ' + QString::fromStdString(model.tokenizer.displayPiece(id));
        }
        english_ = englishWordsIn(sources) - englishWordsIn(text);
        QVERIFY(english_.size() > 500);
    }

    static void waitForRest(test::WindowRig& rig) {
        const auto isIdle = [&] {
            rig.window.grab();
            rig.settle();
            const auto* stage = rig.window.findChild<GuideStage*>();
            return !rig.bench.headRoles.isBusy() && (stage == nullptr || !stage->isWorking()) &&
                   std::ranges::none_of(rig.window.findChildren<JobStrip*>(), &JobStrip::isRunning);
        };
        QVERIFY(QTest::qWaitFor(isIdle, 120'000));
        // A new height climbs through nested layouts, one for each round of events.
        for (int round = 0; round < 8; ++round) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        }
    }

    static QList<QAbstractButton*> buttonsOnShow(const QWidget& root, const QString& namePattern) {
        QList<QAbstractButton*> buttons =
            root.findChildren<QAbstractButton*>(QRegularExpression(namePattern));
        buttons.removeIf([](const QWidget* button) { return !button->isVisible() || !button->isEnabled(); });
        return buttons;
    }

    static QStringList clippedCaptionsOf(QWidget& widget) {
        if (auto* canvas = dynamic_cast<Canvas*>(&widget)) {
            return test::clippedIn(*canvas);
        }
        const auto* label = qobject_cast<QLabel*>(&widget);
        const QString text = widget.property("text").toString();
        if (!hasChinese(text) || (label == nullptr && !widget.inherits("QAbstractButton"))) {
            return {};
        }
        const bool isCut = label != nullptr && label->wordWrap()
                               ? label->heightForWidth(label->width()) > label->height()
                               : widget.fontMetrics().size(0, text).width() > widget.width();
        return isCut ? QStringList{"cut " + text} : QStringList();
    }

    void expectChinese(const QString& name, const QString& text) {
        if (const QStringList words = (englishWordsIn(text) & english_).values(); !words.isEmpty()) {
            faults_ << name + " shows " + words.join(' ');
        }
    }

    /// With LAMELLA_PICTURES naming a folder, it saves the view there.
    void look(QWidget& view, const QString& name) {
        const QPixmap picture = view.grab();
        if (const QString folder = qEnvironmentVariable("LAMELLA_PICTURES"); !folder.isEmpty()) {
            picture.save(QDir(folder).filePath(name + ".png"));
        }
        QStringList texts{test::shownText(view)};
        for (QWidget* widget : view.findChildren<QWidget*>()) {
            if (!widget->isVisible()) {
                continue;
            }
            texts << widget->property("placeholderText").toString()
                  << widget->property("currentText").toString()
                  << QTextDocumentFragment::fromHtml(widget->toolTip()).toPlainText();
            for (const QString& caption : clippedCaptionsOf(*widget)) {
                faults_ << name + " clips " + caption;
            }
        }
        expectChinese(name, texts.join('\n'));
    }

    void look(test::WindowRig& rig, const QString& name) {
        waitForRest(rig);
        look(rig.window, name);
    }

    /// Saves every table that the page on show offers.
    void checkExports(test::WindowRig& rig) {
        for (const QMenu* menu : rig.window.findChildren<QMenu*>()) {
            for (QAction* item : menu->actions()) {
                if (!menu->parentWidget()->isVisible() || !menu->parentWidget()->isEnabled() ||
                    !item->isEnabled() || !item->text().contains(QRegularExpression("CSV|JSON Lines")) ||
                    item->menu() != nullptr || exported_.contains(item)) {
                    continue;
                }
                exported_ << item;
                item->trigger();
                const std::unique_ptr<QFileDialog> dialog(rig.window.findChild<QFileDialog*>());
                QVERIFY(dialog);
                QFile file(
                    rig.folder.filePath(QString("%1.%2").arg(exported_.size()).arg(dialog->defaultSuffix())));
                emit dialog->fileSelected(file.fileName());
                QThreadPool::globalInstance()->waitForDone();
                if (!file.open(QIODevice::ReadOnly) || hasChinese(file.readAll())) {
                    faults_ << "no English file comes of " + item->text();
                }
            }
        }
        rig.window.activateWindow();
    }

    /// Runs each tool that does not start by itself.
    void lookAtEachTab(test::WindowRig& rig, const QString& name, QSet<QAbstractButton*>& seen) {
        waitForRest(rig);
        for (QAbstractButton* run : buttonsOnShow(rig.window, "Run$")) {
            run->click();
            waitForRest(rig);
        }
        look(rig.window, name);
        checkExports(rig);
        QList<QAbstractButton*> tabs = buttonsOnShow(rig.window, "Tab$");
        tabs.removeIf([&](QAbstractButton* tab) { return seen.contains(tab); });
        seen += QSet(tabs.begin(), tabs.end());
        for (QAbstractButton* tab : std::as_const(tabs)) {
            tab->click();
            lookAtEachTab(rig, name + '-' + tab->objectName(), seen);
        }
    }

    void readMenu(QMenu& menu) {
        emit menu.aboutToShow();
        for (const QAction* item : menu.actions()) {
            expectChinese(menu.title(), item->text());
            if (item->menu() != nullptr && item->menu()->objectName() != "languageMenu") {
                readMenu(*item->menu());
            }
        }
        emit menu.aboutToHide();
    }

    void lookAtMenusAndHelp(test::WindowRig& rig) {
        for (const QAction* title : rig.window.findChild<QMenuBar*>()->actions()) {
            readMenu(*title->menu());
        }
        rig.press(Qt::Key_F1);
        QTRY_VERIFY(QApplication::activeModalWidget() != nullptr);
        look(*QApplication::activeModalWidget(), "keys");
        delete QApplication::activeModalWidget();
        rig.window.findChild<Guidance*>()->startTour();
        for (int stop = 0; !buttonsOnShow(rig.window, "^walkNext$").isEmpty(); ++stop) {
            look(rig, QString("tour-%1").arg(stop));
            rig.window.findChild<QAbstractButton*>("walkNext")->click();
        }
    }

    void lookAtPage(test::WindowRig& rig, const QString& page) {
        rig.bench.conversation.edits().apply(headEdit(0, 0, 0.5));
        rig.window.showPage(page);
        QSet<QAbstractButton*> seen;
        lookAtEachTab(rig, page, seen);
        if (page == "lab") {
            rig.window.lab().showTool("preference");
            rig.window.lab().preference().prepare("sample-base");
            lookAtEachTab(rig, "lab-scored", seen);
        }
        for (QAbstractButton* check : buttonsOnShow(rig.window, "^check-")) {
            check->click();
            look(rig, check->objectName());
        }
    }

    QSet<const QAction*> exported_;
    QSet<QString> english_;
    QStringList faults_;

private slots:
    void eachTextOfTheSourcesIsTranslated() {
        const QTemporaryDir folder;
        QProcess lupdate;
        QStringList command = QString(LAMELLA_LUPDATE).split('|') << "-ts" << folder.filePath("now.ts");
        const QString program = command.takeFirst();
        lupdate.start(program, command);
        QVERIFY(lupdate.waitForFinished(120'000) && lupdate.exitCode() == 0);
        QStringList faults = QString(lupdate.readAllStandardError())
                                 .split('\n')
                                 .filter(QRegularExpression("lacks Q_OBJECT|without context"));
        const Catalogue wanted = catalogueIn(folder.filePath("now.ts"));
        QVERIFY(wanted.size() > 2000);
        for (const QString& code : languageCodes().mid(1)) {
            Catalogue present = catalogueIn(fileOf(code));
            for (const auto& entry : wanted) {
                const auto& [context, source] = entry.first;
                const QString translation = present[entry.first];
                present.erase(entry.first);
                if (translation.isEmpty()) {
                    faults << QString("%1 lacks %2: %3").arg(code, context, source);
                } else if (fixedPartsOf(translation) != fixedPartsOf(source)) {
                    faults << QString("%1 changes the placeholders of: %2").arg(code, source);
                } else if (translation == source &&
                           source.contains(QRegularExpression("[A-Za-z] [a-z]{2}"))) {
                    faults << QString("%1 repeats the English of: %2").arg(code, source);
                }
            }
            for (const auto& entry : present) {
                faults << QString("%1 has an obsolete text: %2").arg(code, entry.first.second);
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable("See docs/translating.md.\n" + faults.join('\n')));
    }

    void theSystemsLanguageGivesWayToAChoice() {
        QCOMPARE(languageCodes(), (QStringList{"en", "zh_CN"}));
        QCOMPARE(languageFor(QLocale("zh_SG")), "zh_CN");
        QCOMPARE(languageFor(QLocale("de_DE")), "en");
        QCOMPARE(languageFor(QLocale::c()), "en");

        const QTemporaryDir folder;
        QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
        QMenu menu;
        addLanguageMenu(menu, settings);
        const QList<QAction*> choices = menu.actions().front()->menu()->actions();
        QVERIFY(choices.front()->isChecked());
        QCOMPARE(choices.back()->text(), "简体中文");
        choices.back()->trigger();
        QCOMPARE(chosenLanguage(settings), "zh_CN");
        auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        QVERIFY(box != nullptr && box->text().contains("下次启动"));
        box->close();
        settings.setValue("window/language", "../unknown");
        QCOMPARE(chosenLanguage(settings), languageFor(QLocale::system()));
    }

    void writingAReplyLooksNothingUp() {
        const auto model = Model::open(locateModel("sample"));
        Session session(model, {.device = "cpu"});
        Sequence sequence;
        static std::atomic<int> lookUps;
        Core::install([](const std::string& english) {
            ++lookUps;
            return english;
        });
        const auto restore = qScopeGuard([] { Core::install(nullptr); });
        const std::string prompt = (test::story + ' ' + test::story + ' ' + test::story).toStdString();
        Generation generation(session, sequence, model->tokenizer.encode(prompt),
                              {.maxTokens = 20, .alternatives = 5});
        while (generation.next()) {
        }
        QVERIFY(!generation.written().empty());
        QCOMPARE(lookUps.load(), 0);
        Core::translated("One look-up");
        QCOMPARE(lookUps.load(), 1);
    }

    void qtAndCoreSpeakItButExportsDoNot() {
        test::WindowRig rig(test::WindowRig::noModel);
        rig.bench.opener.open("sample", "cpu");
        rig.settle();
        const ModelEdit edit{.kind = EditKind::Head, .factor = 0};
        rig.send("Repeat: owl, fig");
        ChatRecord record = rig.bench.conversation.record();
        record.messages.back().writing->edits = {edit};
        const std::string exported = exportMarkdown(record);
        QVERIFY(exported.find("Head 0.0 off") != std::string::npos);

        const Translation chinese("zh_CN");
        QCOMPARE(exportMarkdown(record), exported);
        QCOMPARE(captionOf(edit), "头 0.0 停用");
        QVERIFY(QDialogButtonBox(QDialogButtonBox::Cancel).buttons().front()->text().contains("取消"));
        const test::SampleCopy damaged;
        damaged.write("model.safetensors", "not weights");
        rig.bench.opener.open(damaged.folder.path());
        rig.settle();
        QVERIFY2(rig.notice().contains("不是 safetensors 文件"), qPrintable(rig.notice()));
    }

    void noPageShowsEnglishOrClipsChinese_data() {
        QTest::addColumn<QString>("part");
        QTest::addColumn<int>("tables");
        for (const auto& [part, tables] : std::map<QString, int>{{"block", 0},
                                                                 {"why", 9},
                                                                 {"memory", 1},
                                                                 {"lab", 8},
                                                                 {"library", 0},
                                                                 {"guide", 0},
                                                                 {"help", 0}}) {
            QTest::newRow(qPrintable(part)) << part << tables;
        }
    }

    void noPageShowsEnglishOrClipsChinese() {
        QFETCH(QString, part);
        QFETCH(int, tables);
        const QTemporaryDir home;
        for (const char* variable : {"HOME", "HF_HUB_CACHE", "OLLAMA_MODELS"}) {
            qputenv(variable, home.path().toUtf8());
        }
        const Translation chinese("zh_CN");
        test::WindowRig rig(test::WindowRig::noModel);
        rig.window.resize(1280, 800);
        rig.bench.opener.open("sample", "cpu");
        rig.settle();
        listEnglishWords(rig);
        faults_.clear();
        exported_.clear();
        look(rig, "welcome");
        rig.send(test::story);
        if (part == "block") {
            for (const Step step : test::stepsOf(rig.transcript().model->spec)) {
                rig.bench.selection.setStep(step);
                look(rig, QString("block-%1").arg(static_cast<int>(step)));
            }
        } else if (part == "help") {
            lookAtMenusAndHelp(rig);
        } else {
            lookAtPage(rig, part);
        }
        QVERIFY2(faults_.isEmpty(), qPrintable(faults_.join('\n')));
        QVERIFY(exported_.size() >= tables);
    }
};

LAMELLA_SUITE(TranslationTest);
#include "translation_test.moc"
