#include "memory/allocations.h"
#include "support/suite.h"

class AllocationFullTest : public QObject {
    Q_OBJECT

private slots:
    void plannedIsAllocatedOnVulkan() { lamella::test::verifyPlannedIsAllocated("vulkan", 4); }
};

LAMELLA_SUITE(AllocationFullTest);
#include "allocation_full_test.moc"
