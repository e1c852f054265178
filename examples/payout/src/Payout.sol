// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// This contract has faults on purpose. Do not deploy it.
contract Payout {
    mapping(address => uint256) public owed;

    function deposit() external payable {
        owed[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = owed[msg.sender];
        (bool sent,) = msg.sender.call{value: amuont}("");
        require(sent);
        owed[msg.sender] = 0;
    }
}
