# The value index that the cases are read with.
车间: {complete: true, values: [一车间, 二车间, 总装车间, 包装车间, 加工车间]}
设备: {complete: true, values: [1号机, 2号机, A1, B2]}
员工: {complete: true, values: [高峰, 张伟, 王平, 成功, 方向]}
产品: {complete: true, values: [轴承, 齿轮, 电机, 外壳, 成品]}
客户: {complete: true, values: [大众, 长城, 未来, 理想, Target, Total]}
国家: {complete: true, values: [中国, 日本, US, IN, UK]}
