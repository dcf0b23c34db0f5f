// Every thread must call these.
shared float subgroupTotals[MOST_SUBGROUPS];

void shareTotal(float total) {
    // The last call's totals may still be in use.
    barrier();
    if (subgroupElect()) {
        subgroupTotals[gl_SubgroupID] = total;
    }
    barrier();
}

float workgroupSum(float value) {
    shareTotal(subgroupAdd(value));
    float total = 0;
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        total += subgroupTotals[subgroup];
    }
    return total;
}

float workgroupMax(float value) {
    shareTotal(subgroupMax(value));
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        value = max(value, subgroupTotals[subgroup]);
    }
    return value;
}
