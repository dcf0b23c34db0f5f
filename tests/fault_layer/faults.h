#pragma once

#include <QFile>
#include <QTemporaryDir>

#include <climits>

namespace lamella::test {

/// While it lives, the Vulkan devices that this process and its children open can be made to fail.
class Faults {
public:
    static constexpr int lasting = INT_MAX;

    Faults() {
        qputenv("VK_LAYER_PATH", LAMELLA_FAULT_LAYER_FOLDER);
        qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_LAMELLA_faults");
        qputenv("LAMELLA_FAULTS", QFile::encodeName(folder_.path()));
    }
    ~Faults() {
        for (const char* name : {"VK_LAYER_PATH", "VK_INSTANCE_LAYERS", "LAMELLA_FAULTS"}) {
            qunsetenv(name);
        }
    }

    /// Counting from 1 and from now, calls `first` to `last` fail. See layer.cpp for the kinds.
    void arm(const QString& kind, int first, int last) {
        disarm();
        QFile::remove(folder_.filePath("struck"));
        QFile order(folder_.filePath("draft"));
        if (order.open(QIODevice::WriteOnly)) {
            order.write(QString("%1 %2 %3 %4").arg(kind).arg(first).arg(last).arg(++orders_).toUtf8());
            order.rename(folder_.filePath("order"));
        }
    }
    void disarm() { QFile::remove(folder_.filePath("order")); }
    bool struck() const { return QFile::exists(folder_.filePath("struck")); }

private:
    QTemporaryDir folder_;
    int orders_ = 0;
};

} // namespace lamella::test
