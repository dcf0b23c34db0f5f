#include "shell/menus.h"

#include "session/model_planner.h"
#include "shell/help.h"
#include "shell/model_opener.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QSettings>

#include <algorithm>
#include <set>

namespace lamella {
namespace {

constexpr const char* recommendedModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

QAction* addChoice(QMenu& menu, const QString& caption, bool isChosen, const std::function<void()>& choose) {
    QAction* action = menu.addAction(plainCaption(caption), &menu, [=] {
        if (!isChosen) {
            choose();
        }
    });
    action->setCheckable(true);
    action->setChecked(isChosen);
    return action;
}

template <typename Value>
QAction* addOption(QMenu& menu, const QString& caption, bool isChosen, ModelOpener& opener,
                   Value SessionOptions::*option, const Value& value) {
    return addChoice(menu, caption, isChosen, [=, &opener] {
        opener.change([&](SessionOptions& options) { options.*option = value; });
    });
}

void askForPath(QWidget* window, ModelOpener& opener, QFileDialog::FileMode mode) {
    auto* dialog = new QFileDialog(window, QMenu::tr("Open a model"));
    dialog->setFileMode(mode);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &opener,
                     [&opener](const QString& path) { opener.open(path); });
    dialog->open();
}

void askForName(QWidget* window, ModelOpener& opener) {
    auto* dialog = new QInputDialog(window);
    dialog->setWindowTitle(QMenu::tr("Open by name"));
    dialog->setLabelText(QMenu::tr("A Hugging Face id, such as %1\n"
                                   "A GGUF repository with its format, as owner/name:Q4_K_M\n"
                                   "An Ollama name, such as llama3.2:1b, or a path")
                             .arg(recommendedModel));
    dialog->setOkButtonText(QMenu::tr("Open"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &opener, [&opener](const QString& id) {
        if (!id.trimmed().isEmpty()) {
            opener.open(id.trimmed());
        }
    });
    dialog->open();
}

void addModelItems(QMenu& menu, ModelOpener& opener) {
    QStringList listed;
    const auto addModel = [&](const QString& name, const QString& caption, const QString& remark = {}) {
        listed << name;
        const QString shortened = menu.fontMetrics().elidedText(caption, Qt::ElideMiddle, 420);
        menu.addAction(plainCaption(shortened + remark), &opener, [&opener, name] { opener.open(name); });
    };
    const auto addHeading = [&](const QString& heading) {
        menu.addSeparator();
        menu.addAction(heading)->setEnabled(false);
    };
    const std::vector<LocalModel>& locals = opener.localModels();
    addModel("sample", QMenu::tr("Sample model"));
    if (std::ranges::find(locals, recommendedModel, &LocalModel::name) == locals.end()) {
        addModel(recommendedModel, QMenu::tr("SmolLM2-135M-Instruct (downloads once)"));
    }
    menu.addSeparator();
    QWidget* window = menu.parentWidget()->window();
    menu.addAction(QMenu::tr("Open a folder…"), &opener,
                   [window, &opener] { askForPath(window, opener, QFileDialog::Directory); });
    menu.addAction(QMenu::tr("Open a GGUF file…"), &opener,
                   [window, &opener] { askForPath(window, opener, QFileDialog::ExistingFile); });
    menu.addAction(QMenu::tr("Open by name: Hugging Face or Ollama…"), &opener,
                   [window, &opener] { askForName(window, opener); });

    if (!locals.empty()) {
        addHeading(QMenu::tr("On this computer"));
    }
    for (const LocalModel& local : locals) {
        // One that cannot run stays in reach, because opening it says why.
        const QString name = QString::fromStdString(local.name);
        addModel(name, name,
                 local.problem.empty()
                     ? QString(" · %1 · %2").arg(QString::fromStdString(local.format), bytesText(local.bytes))
                     : QMenu::tr(" · cannot run"));
    }
    QStringList recent = opener.recent();
    recent.removeIf([&](const QString& name) { return listed.contains(name); });
    if (!recent.isEmpty()) {
        addHeading(QMenu::tr("Recent"));
    }
    for (const QString& name : recent) {
        addModel(name, name);
    }
}

void fillContextMenu(QMenu& menu, ModelOpener& opener, const OpenModel& open, std::uint32_t chatTokens) {
    const std::uint32_t trained = open.model->spec.trainedContext;
    std::set<std::uint32_t> contexts{trained, open.context};
    const std::uint64_t longest = std::min<std::uint64_t>(std::uint64_t{trained} * 4, maxContext);
    for (std::uint32_t context = 64; context <= longest; context *= 2) {
        if (context >= trained / 64) {
            contexts.insert(context);
        }
    }
    for (const std::uint32_t context : contexts) {
        QString caption = QMenu::tr("%1 tokens").arg(countText(context));
        if (context < chatTokens) {
            caption += QMenu::tr(", shorter than this chat");
        } else if (context >= trained) {
            caption += context == trained ? QMenu::tr(", as trained") : QMenu::tr(", past its training");
        }
        addOption(menu, caption, context == open.context, opener, &SessionOptions::context, context)
            ->setEnabled(context >= chatTokens);
    }
}

} // namespace

void fillModelMenu(QMenu& menu, ModelOpener& opener) {
    addModelItems(menu, opener);
    QObject::connect(&opener, &ModelOpener::localModelsChanged, &menu, [&menu, &opener] {
        menu.clear();
        addModelItems(menu, opener);
    });
    opener.findLocalModels();
}

void fillDeviceMenu(QMenu& menu, ModelOpener& opener) {
    const auto addDevice = [&](const QString& caption, const std::string& id) {
        addOption(menu, caption, opener.options().device == id, opener, &SessionOptions::device, id);
    };
    addDevice(QMenu::tr("The best available"), "auto");
    menu.addSeparator();
    for (const DeviceInfo& device : opener.devices()) {
        addDevice(QString::fromStdString(device.name) + " · " + bytesText(device.memoryBytes), device.id);
    }
}

void fillSettingsMenu(QMenu& menu, ModelOpener& opener, QSettings& settings, std::uint32_t chatTokens) {
    for (const bool dark : {true, false}) {
        addChoice(menu, dark ? QMenu::tr("Dark theme") : QMenu::tr("Light theme"), theme().dark == dark,
                  [dark, &settings] {
                      applyTheme(dark);
                      settings.setValue("window/dark", dark);
                  });
    }
    menu.addSeparator();
    const SessionOptions& options = opener.options();
    addOption(menu, QMenu::tr("Exact: float32 throughout"), false, opener, &SessionOptions::exact,
              !options.exact)
        ->setChecked(options.exact);

    QMenu& formats = *menu.addMenu(QMenu::tr("Cache format"));
    formats.setEnabled(!options.exact);
    for (const DType type : cacheTypes) {
        addOption(formats, QString::fromStdString(std::string(nameOf(type))), options.kvType == type, opener,
                  &SessionOptions::kvType, type);
    }
    if (const auto& open = opener.current(); open && !opener.isOpening()) {
        fillContextMenu(*menu.addMenu(QMenu::tr("Context")), opener, *open, chatTokens);
    }
}

void fillHelpMenu(QMenu& menu) {
    QWidget* window = menu.parentWidget()->window();
    menu.addAction(QMenu::tr("Keys"), window, [window] { showKeys(window); });
    menu.addAction(QMenu::tr("About Lamella"), window, [window] { showAbout(window); });
}

} // namespace lamella
